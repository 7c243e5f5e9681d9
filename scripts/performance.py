"""Prints the tables of docs/performance.md, and draws its chart. Run it through performance.sh."""

import argparse
import contextlib
import json
import shlex
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import interfaces
import peers
import scaling
import shapes
from chart import chart
from measure import RELEASE, megabytes, profiles, shell, table

PARTS = ["workloads", "interfaces", "scaling", "shapes"]


def bench(profile: str, seed: int, size: str, others: dict[str, str]) -> dict[str, float]:
    """The MB/s of glyphmill, of just reading, and of the other commands by their names."""
    runs = " ".join(f"--run {shlex.quote(command)}" for command in others.values())
    record = json.loads(
        shell(f"glyphmill bench {profile} --seed {seed} --size {size} {runs} --json -")
    )
    rates = (
        result["bytes"] / 1e6 / statistics.median(result["seconds"]) for result in record["results"]
    )
    return dict(zip(["glyphmill", "just reading", *others], rates, strict=True))


def library_peer(profile: str, seed: int) -> dict[str, float]:
    if profile.startswith("glyphs"):
        name, peer = "OpenCV", peers.opencv
    elif profile == "words-giant":
        name, peer = "Hyperscan", peers.hyperscan_lines
    else:
        return {}
    shell(f"glyphmill gen {profile} --seed {seed} --size 10MB -o peer.in")
    time, answers = peer(Path("peer.in").read_text())
    if answers != shell("glyphmill solve peer.in"):
        raise SystemExit(f"{name} and glyphmill disagree on {profile}")
    return {name: megabytes("peer.in") / time}


def workloads(options: argparse.Namespace) -> None:
    dots: dict[str, dict[str, float]] = {}

    def rows() -> Iterator[list[str]]:
        for profile in profiles():
            problem = profile.split("-")[0]
            others: dict[str, str] = {}
            if (baseline := getattr(options, problem)) and "giant" not in profile:
                others["baseline"] = baseline
            if problem == "words":
                others["aho-corasick"] = shlex.quote(
                    str(RELEASE / "examples" / "aho-corasick-peer")
                )
            rates = bench(profile, options.seed, options.size, others)
            rates |= library_peer(profile, options.seed)
            dots[profile] = {
                name: rates.pop(name)
                for name in ("just reading", "baseline", "glyphmill")
                if name in rates
            }
            own = dots[profile]["glyphmill"]
            base = dots[profile].get("baseline")
            dots[profile]["fastest other peer"] = max(rates.values())
            yield [
                f"`{profile}`",
                f"**{own:,.0f}**",
                f"{base:.1f}" if base else "",
                f"**{own / base:,.0f}x**" if base else "",
                ", ".join(
                    f"{name} {rate:.1f} ({own / rate:,.0f}x)" for name, rate in rates.items()
                ),
                f"{dots[profile]['just reading']:,.0f}",
            ]

    table(["MB/s", "glyphmill", "baseline", "ratio", "other peers", "just reading"], rows())
    if options.chart:
        options.chart.write_text(chart(dots))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", metavar="COMMAND", help="a baseline for words, by its full path")
    parser.add_argument(
        "--glyphs", metavar="COMMAND", help="a baseline for glyphs, by its full path"
    )
    parser.add_argument("--seed", type=int, default=4099)
    parser.add_argument("--size", default="1GB", help="of each workload but the giants")
    parser.add_argument(
        "--chart", type=lambda path: Path(path).resolve(), help="an SVG file to write"
    )
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        if "workloads" in options.only:
            workloads(options)
        if "interfaces" in options.only:
            interfaces.report(options.seed)
        if "scaling" in options.only:
            scaling.report(options.seed)
        if "shapes" in options.only:
            shapes.report(options.seed)


if __name__ == "__main__":
    main()
