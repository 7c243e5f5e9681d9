"""Draws rates as dots on a logarithmic scale, as SVG."""

import math
from collections.abc import Mapping
from html import escape

COLOURS = {
    "baseline": "#999999",
    "fastest other peer": "#e8710a",
    "glyphmill": "#1f77d4",
    "just reading": "#1e9e55",
}
LEFT, DECADE, ROW = 180, 125, 26


def chart(rates: Mapping[str, Mapping[str, float]]) -> str:
    """`rates` has, for each workload, the MB/s of the contestants in `COLOURS`."""
    bottom = 50 + ROW * len(rates)
    parts = [f'<rect width="800" height="{bottom + 30}" fill="white"/>']

    def x(rate: float) -> int:
        return round(LEFT + DECADE * math.log10(rate))

    def text(left: int, top: int, words: str, anchor: str) -> None:
        parts.append(
            f'<text x="{left}" y="{top + 4}" text-anchor="{anchor}">{escape(words)}</text>'
        )

    def dot(left: int, top: int, name: str) -> None:
        parts.append(f'<circle cx="{left}" cy="{top}" r="6" fill="{COLOURS[name]}"/>')

    for index, name in enumerate(COLOURS):
        dot(LEFT + 150 * index, 18, name)
        text(LEFT + 150 * index + 12, 18, name, "start")
    for rate in (1, 10, 100, 1000, 10_000):
        parts.append(f'<path d="M{x(rate)} 36V{bottom - 10}" stroke="#ccc"/>')
        text(x(rate), bottom + 5, f"{rate:,} MB/s", "middle")
    for index, (workload, contestants) in enumerate(rates.items()):
        top = 50 + ROW * index
        parts.append(f'<path d="M{LEFT} {top}H780" stroke="#eee"/>')
        text(LEFT - 12, top, workload, "end")
        for name, value in contestants.items():
            dot(x(value), top, name)
    size = f'width="800" height="{bottom + 30}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, *parts, "</svg>\n"])
