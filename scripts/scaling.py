"""How each workload takes a second thread, AVX2, CRLF, a pipe, and ten times the input."""

import os
import platform

from measure import megabytes, profiles, seconds, shell, table

CORES = os.sched_getaffinity(0)
PINNED = "taskset -c $0 cat a.in | taskset -c $0 glyphmill solve"
# Where AVX2 is the best level, or there is none, its column only shows the noise.
NARROW = "--simd avx2" if platform.machine() == "x86_64" else ""
CALLS = [
    "glyphmill solve a.in",
    "glyphmill solve -j 1 a.in",
    "glyphmill solve -j 2 a.in",
    f"glyphmill solve {NARROW} a.in",
    "glyphmill solve crlf.in",
    "cat a.in | glyphmill solve",
    "cat a.in | cat",
    "glyphmill solve tenth.in",
    f"echo {' '.join(map(str, CORES))} | xargs -n 1 -P 0 sh -c '{PINNED}'",
]
# A giant profile is one case, so its tenth has fewer rows.
GIANT_ROWS = {"words": 10_000, "glyphs": 20_000}


def row(profile: str, seed: int) -> list[str]:
    whole, tenth = "--size 300MB", "--size 30MB"
    if "giant" in profile:
        whole, tenth = "", f"--rows {GIANT_ROWS[profile.split('-')[0]] // 10}"
    shell(f"""
        glyphmill gen {profile} --seed {seed} {whole} -o a.in
        glyphmill gen {profile} --seed {seed} {tenth} -o tenth.in
        sed 's/$/\\r/' a.in | dd of=crlf.in bs=2M iflag=fullblock status=none
        glyphmill solve crlf.in | cmp - <(cat a.in | glyphmill solve)
        sync
    """)
    mapped, one, two, narrow, crlf, pipe, cat, small, apart = seconds(CALLS, runs=12)
    return [
        f"`{profile}`",
        f"{one / two:.2f}x",
        f"{mapped / narrow:.0%}",
        f"{mapped / crlf:.0%}",
        f"{megabytes('a.in') / pipe:,.0f}",
        f"{max(mapped, cat) / pipe:.0%}",
        f"{max(mapped, cat) / (apart / len(CORES)):.0%}",
        f"{mapped / small:.1f}x",
    ]


def report(seed: int) -> None:
    headings = [
        "",
        "two threads",
        "AVX2",
        "CRLF",
        "pipe, MB/s",
        "pipe",
        "a pipe a core",
        "ten times the input",
    ]
    table(headings, (row(profile, seed) for profile in profiles()))
