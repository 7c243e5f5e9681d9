"""Peers from other libraries, timed on their core work alone, which favours them.

Each returns the seconds it took and the answers it found, in the judge's form.
"""

import time

import cv2
import hyperscan
import numpy as np


def opencv(text: str) -> tuple[float, str]:
    """Times `findContours` on images that are already decoded."""
    tokens = iter(text.split())
    seconds = 0.0
    lines: list[str] = []
    while height := int(next(tokens)):
        width = int(next(tokens))
        digits = "".join(next(tokens) + "0" * (width % 2) for _ in range(height))
        pixels = np.unpackbits(np.frombuffer(bytes.fromhex(digits), np.uint8))
        started = time.perf_counter()
        _, hierarchy = cv2.findContours(
            pixels.reshape(height, -1), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
        )
        seconds += time.perf_counter() - started
        parents = np.asarray(hierarchy[0, :, 3], np.int64)
        holes = np.bincount(parents[parents >= 0], minlength=len(parents))[parents < 0]
        letters = "".join(sorted("WAKJSD"[count] for count in holes))
        lines.append(f"Case {len(lines) + 1}: {letters}\n")
    return seconds, "".join(lines)


def hyperscan_lines(text: str) -> tuple[float, str]:
    """Times the scan of one grid's rows, columns and diagonals for the words and their reverses.

    Gathering the lines and compiling the words are not counted.
    """
    tokens = text.lower().encode().split()
    height, width = int(tokens[1]), int(tokens[2]) + 1
    words = tokens[4 + height :]
    grid = np.frombuffer(b"\n".join(tokens[3 : 3 + height]) + b"\n", np.uint8)
    patterns = [pattern for word in words for pattern in (word, word[::-1])]
    database = hyperscan.Database()
    database.compile(patterns, ids=list(range(len(patterns))), flags=0, literal=True)

    seconds = 0.0
    best = [len(grid)] * len(words)
    hits: list[tuple[int, int]] = []
    for step in (1, width - 1, width, width + 1):
        padding = np.full(-len(grid) % step + step, ord("\n"), np.uint8)
        lines = np.concatenate([grid, padding]).reshape(-1, step).T.tobytes()
        hits.clear()
        started = time.perf_counter()
        database.scan(lines, lambda pattern, _, end, *__: hits.append((pattern, end)))
        seconds += time.perf_counter() - started
        for pattern, end in hits:
            first = end - (1 if pattern % 2 else len(patterns[pattern]))
            origin, steps = divmod(first, len(lines) // step)
            best[pattern // 2] = min(best[pattern // 2], origin + steps * step)
    return seconds, "".join(f"{at // width + 1} {at % width + 1}\n" for at in best)
