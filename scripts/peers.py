"""Solutions built on other libraries, for `glyphmill bench --run`. They trust their input.

Usage: peers.py opencv|hyperscan < input
"""

import sys
from collections.abc import Iterator

import numpy as np


def opencv(text: bytes) -> Iterator[str]:
    """Counts each shape's holes with `findContours`."""
    import cv2

    tokens = iter(text.decode().split())
    case = 0
    while height := int(next(tokens)):
        padding = "0" * (int(next(tokens)) % 2)
        digits = padding.join([next(tokens) for _ in range(height)]) + padding
        pixels = np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8))
        _, hierarchy = cv2.findContours(
            pixels.reshape(height, -1), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
        )
        parents = np.asarray(hierarchy[0, :, 3], np.int64)
        holes = np.bincount(parents[parents >= 0], minlength=len(parents))[parents < 0]
        case += 1
        yield f"Case {case}: {''.join(sorted('WAKJSD'[count] for count in holes.tolist()))}\n"


def hyperscan_lines(text: bytes) -> Iterator[str]:
    """Scans one grid's rows, columns and diagonals for the words and their reverses."""
    import hyperscan

    tokens = text.lower().split()
    height, width = int(tokens[1]), int(tokens[2]) + 1
    words = tokens[4 + height :]
    grid = np.frombuffer(b"\n".join(tokens[3 : 3 + height]) + b"\n", np.uint8)
    patterns = [pattern for word in words for pattern in (word, word[::-1])]
    database = hyperscan.Database()
    database.compile(patterns, ids=list(range(len(patterns))), flags=0, literal=True)

    best = [len(grid)] * len(words)
    hits: list[tuple[int, int]] = []
    for step in (1, width - 1, width, width + 1):
        padding = np.full(-len(grid) % step + step, ord("\n"), np.uint8)
        lines = np.concatenate([grid, padding]).reshape(-1, step).T.tobytes()
        hits.clear()
        database.scan(lines, lambda pattern, _, end, *__: hits.append((pattern, end)))
        for pattern, end in hits:
            first = end - (1 if pattern % 2 else len(patterns[pattern]))
            origin, steps = divmod(first, len(lines) // step)
            best[pattern // 2] = min(best[pattern // 2], origin + steps * step)
    return (f"{at // width + 1} {at % width + 1}\n" for at in best)


if __name__ == "__main__":
    solve = {"opencv": opencv, "hyperscan": hyperscan_lines}[sys.argv[1]]
    sys.stdout.write("".join(solve(sys.stdin.buffer.read())))
