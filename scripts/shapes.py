"""Looks for cliffs: the rate over sizes, word counts, alphabets and ink densities."""

import random
from collections.abc import Iterator
from pathlib import Path

from measure import megabytes, seconds, shell, table

SIZE = 100_000_000
GRID = "words-max --rows {0} --cols {0}"
LARGE = "words-giant --rows 5000 --cols 5000"
IMAGE = "glyphs-giant --rows {} --cols {}"

GENERATED = [
    *(GRID.format(side) for side in (8, 9, 10, 20, 64, 65, 130, 1000, 20000)),
    *(f"words-binary --rows {side} --cols {side}" for side in (64, 65, 1000)),
    *(f"words-near-miss --rows {side} --cols {side}" for side in (64, 65, 1000)),
    "words-max --rows 10 --cols 1000000",
    "words-max --rows 1000000 --cols 10",
    "words-max --rows 1000000 --cols 1",
    "words-max --words 1",
    "words-max --words 1000000",
    "words-max --rows 200 --cols 200 --words 1000",
    *(f"{LARGE} --words {count}" for count in (1, 100, 200, 100000, 1000000)),
    *(f"{LARGE} --word-length {length}" for length in (1, 4, 5, 1000, "1-1000")),
    *(f"{LARGE} --alphabet {letters}" for letters in (1, 2, 4)),
    f"{LARGE} --alphabet 2 --word-length 20-60",
    f"{LARGE} --alphabet 2 --word-length 20-60 --words 1000000",
    *(IMAGE.format(*size) for size in ((10, 3), (200, 15), (200, 16), (200, 64))),
    *(IMAGE.format(*size) for size in ((1400, 350), (1500, 375))),
    *(IMAGE.format(*size) for size in ((100, 1000000), (1000000, 10))),
    "glyphs-maze --rows 10000 --cols 2500",
]


def random_text(alphabet: bytes, length: int) -> bytes:
    spread = (alphabet * 256)[:256]
    return random.randbytes(length).translate(spread)


def image(side: int, even: bytes, odd: bytes) -> bytes:
    """Even and odd rows draw their digits from these two alphabets."""
    rows = (random_text(odd if row % 2 else even, side // 4) for row in range(side))
    return b"%d %d\n%s\n" % (side, side // 4, b"\n".join(rows))


def grid(side: int, cells: bytes, words: list[bytes]) -> bytes:
    rows = (cells[row * side : (row + 1) * side] for row in range(side))
    return b"\n".join([b"", b"%d %d" % (side, side), *rows, b"%d" % len(words), *words, b""])


def written(side: int) -> Iterator[tuple[str, bytes]]:
    """Inputs that `gen` does not make, because they break the judge rules."""
    inks = {
        "blank": (b"0", b"0"),
        "solid": (b"f", b"f"),
        "noise": (b"0123456789abcdef", b"0123456789abcdef"),
        "checkerboard": (b"a", b"5"),
    }
    for name, (even, odd) in inks.items():
        count = SIZE // 4 // (4 * side * side)
        cases = (image(4 * side, even, odd) for _ in range(max(count, 1)))
        yield f"{name} images, side {4 * side}", b"".join(cases) + b"0 0\n"

    letters = b"abcdefghijklmnopqrstuvwxyz"
    count = max(SIZE // 4 // (side * side), 1)
    absent = [random_text(letters, 12) for _ in range(max(side, 20))]
    cases = (grid(side, random_text(letters, side * side), absent) for _ in range(count))
    yield f"absent words, side {side}", b"%d\n" % count + b"".join(cases)
    periodic = [b"ab" * (1 + index % (side // 4)) + b"bbab" for index in range(len(absent))]
    case = grid(side, b"ab" * (side * side // 2), periodic)
    yield f"periodic near misses, side {side}", b"%d\n" % count + case * count


def report(seed: int) -> None:
    def measured(name: str) -> list[str]:
        [time] = seconds(["glyphmill solve shape.in 2> /dev/null"])
        return [name, f"{megabytes('shape.in') / time:,.0f}"]

    def rows() -> Iterator[list[str]]:
        for arguments in GENERATED:
            shell(f"glyphmill gen {arguments} --seed {seed} --size {SIZE} -o shape.in")
            yield measured(f"`{arguments}`")
        random.seed(seed)
        for side in (50, 5000):
            for name, text in written(side):
                Path("shape.in").write_bytes(text)
                yield measured(name)

    table(["input", "MB/s"], rows())
