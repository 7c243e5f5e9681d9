"""Runs and times commands, and prints Markdown tables."""

import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

RELEASE = Path(__file__).resolve().parent.parent / "target" / "release"
ENVIRONMENT = {**os.environ, "PATH": f"{RELEASE}{os.pathsep}{os.environ['PATH']}"}


def shell(script: str) -> str:
    """Returns the output of a script in which every step must succeed."""
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.check_output(command, env=ENVIRONMENT, text=True)


def seconds(scripts: Sequence[str], runs: int = 4) -> list[float]:
    """Each script's shortest wall time, as noise only adds. The scripts take turns."""

    def once(script: str) -> float:
        started = time.perf_counter()
        shell(f"{{ {script}; }} > /dev/null")
        return time.perf_counter() - started

    turns = [[once(script) for script in [":", *scripts]] for _ in range(runs)]
    shell_alone, *shortest = (min(times) for times in zip(*turns))
    return [best - shell_alone for best in shortest]


def profiles() -> list[str]:
    """The workloads. Edge profiles are for testing, not timing."""
    names = (line.split()[0] for line in shell("glyphmill gen --list").splitlines())
    return [name for name in names if not name.endswith("edge")]


def megabytes(path: str) -> float:
    return Path(path).stat().st_size / 1e6


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints each row as soon as it is measured."""
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
