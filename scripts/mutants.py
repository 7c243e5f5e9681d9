"""Measures `stress` on one-token mistakes in the C solutions in scripts/mutants.

A mutant that passes is tried again with sanitizers, since it may overrun an array to no visible
effect. Those that pass even then are printed; only reading one can tell whether it is equivalent
to the original. So is each counterexample that is far from the smallest known.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

# Comments, strings and includes are matched only so that nothing inside them is changed.
TOKEN = re.compile(r'/\*.*?\*/|#include.*|"[^"]*"|\'\\?.\'|\w+|[-+<>=!&|]{2}|\S')
SWAPS = [
    "< <=", "> >=", "== !=", "+ -", "++ --", "+= -=", "&& ||", "<< >>", "/ %", "& |",
    "break continue", "row col", "rows cols", "height width", "down right", "head tail",
]  # fmt: skip
OTHER = {a: b for pair in SWAPS for a, b in (pair.split(), pair.split()[::-1])}
# A mutant that hangs costs this limit several times over.
LIMIT = "--time-limit=250ms"
SANITIZERS = ["-fsanitize=address,bounds", "-fno-sanitize-recover=all"]


@dataclass
class Mutant:
    name: str
    problem: str
    source: str
    folder: Path
    builds: bool = False
    is_sanitized: bool = False
    # One for each seed that found it.
    examples: list[Path] = field(default_factory=list)
    verdict: str = "AC"
    seconds: float = 0.0


def replacements(token: str) -> list[str]:
    if token.isdigit():
        number = int(token)
        near = [number + 1, number - 1] if number > 0 else [1]
        # Arrays that are too small by far, and not by one.
        return [str(other) for other in near + [number // 2] * (number > 20)]
    if re.fullmatch(r"'\w'", token):
        return [f"'{chr(ord(token[1]) + step)}'" for step in (-1, 1)]
    return [""] if token == "!" else [OTHER[token]] if token in OTHER else []


def mutate(path: Path, root: Path) -> Iterator[Mutant]:
    text = path.read_text()
    for token in TOKEN.finditer(text):
        before, after = text[: token.start()], text[token.end() :]
        line, column = before.count("\n") + 1, token.start() - before.rfind("\n")
        for number, new in enumerate(replacements(token[0])):
            name = f"{path.name}:{line}:{column}: `{token[0]}` to `{new}`"
            folder = root / f"{path.stem}-{token.start()}-{number}"
            yield Mutant(name, path.name.split("-")[0], before + new + after, folder)


def stress(mutant: Mutant, options: argparse.Namespace) -> None:
    mutant.folder.mkdir(exist_ok=True)
    program = mutant.folder / "program"
    compiler = [os.environ.get("CC", "cc"), "-O1", "-w", "-xc", "-", "-o", str(program)]
    compiler += SANITIZERS * mutant.is_sanitized
    built = subprocess.run(compiler, input=mutant.source.encode(), capture_output=True, check=False)
    mutant.builds = built.returncode == 0
    for seed in range(options.seed, options.seed + options.seeds * mutant.builds):
        flags = [f"--run={program}", f"--seed={seed}", f"--time={options.time}", LIMIT, "-j1"]
        shrink_time = "1ms" if mutant.is_sanitized else "20s"
        flags += [f"--out={mutant.folder}/{seed}", f"--shrink-time={shrink_time}", "--json=-"]
        command = [options.glyphmill, "stress", mutant.problem, *flags]
        ran = subprocess.run(command, capture_output=True, check=False)
        [result] = json.loads(ran.stdout)["results"]
        if result["verdict"] == "AC":
            return
        if not mutant.examples:
            mutant.verdict, mutant.seconds = result["verdict"], result["passed"]["seconds"]
        mutant.examples.append(Path(result["counterexample"]["path"]))


def size(path: Path) -> int:
    return path.stat().st_size


def much_smaller(mutant: Mutant, pool: list[Path], glyphmill: str) -> Path | None:
    """Any mutant's counterexample that this one fails too, and that its own is over 1.5 times."""
    smaller = [path for path in pool if 1.5 * size(path) < size(mutant.examples[0])]
    if not smaller:
        return None
    flags = [f"--run={mutant.folder}/program", LIMIT, "-j1", "--json=-"]
    command = [glyphmill, "sweep", *map(str, smaller), *flags]
    results = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    same = [Path(it["test"]) for it in results["results"] if it["verdict"] == mutant.verdict]
    return min(same, key=size, default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    solutions = sorted(Path(__file__).with_suffix("").glob("*.c"))
    parser.add_argument("sources", nargs="*", type=Path, default=solutions, help="PROBLEM-*.c")
    parser.add_argument("--glyphmill", default="target/release/glyphmill")
    parser.add_argument("--time", default="3s", help="for each mutant, on one core")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=2, help="how many to shrink each mutant from")
    parser.add_argument("--every", type=int, default=1, help="try only every Nth mutant")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as root, ThreadPoolExecutor(options.jobs) as threads:
        for path in options.sources:
            folder = Path(root) / path.stem
            original = Mutant(path.name, path.name.split("-")[0], path.read_text(), folder)
            stress(original, options)
            if original.examples or not original.builds:
                raise SystemExit(f"{path} is itself wrong, so its mutants would show nothing")
        mutants = [mutant for path in options.sources for mutant in mutate(path, Path(root))]
        mutants = mutants[options.seed % options.every :: options.every]
        list(threads.map(lambda mutant: stress(mutant, options), mutants))
        mutants = [mutant for mutant in mutants if mutant.builds]
        found = [mutant for mutant in mutants if mutant.examples]
        rest = [replace(it, is_sanitized=True) for it in mutants if not it.examples]
        list(threads.map(lambda mutant: stress(mutant, options), rest))
        for mutant in rest:
            if not mutant.examples:
                print(f"survived: {mutant.name}")

        def beaten(mutant: Mutant) -> Path | None:
            kin = [path for it in found if it.problem == mutant.problem for path in it.examples]
            pool = list({path.read_bytes(): path for path in kin}.values())
            return much_smaller(mutant, pool, options.glyphmill)

        far = [(it, path) for it, path in zip(found, threads.map(beaten, found)) if path]
        for mutant, path in far:
            sizes = f"{size(mutant.examples[0])} bytes where {size(path)} do"
            print(f"far from smallest: {mutant.name}: {mutant.verdict}, {sizes}")
        same = sum(len({path.read_bytes() for path in it.examples}) == 1 for it in found)
        slowest = max(mutant.seconds for mutant in found)
        print(f"{len(found)} of {len(mutants)} mutants found, the slowest after {slowest:.1f} s")
        print(f"{sum(bool(it.examples) for it in rest)} more found with sanitizers")
        print(f"{len(found) - len(far)} of the first ended within 1.5 times the smallest known")
        if options.seeds > 1:
            print(f"{same} ended at the very same input from {options.seeds} seeds")


if __name__ == "__main__":
    main()
