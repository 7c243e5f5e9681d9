"""Times each way into the solver, and the commands around it."""

from collections.abc import Iterator

from measure import megabytes, seconds, shell, table

PROFILES = ["words-max", "words-tiny", "glyphs-max", "glyphs-tiny"]
SIZE = "300MB"
SMALL_FILES = 10_000
PACKED_FILES = 500

# Rates are per byte of the plain LF file, so that every row stands for the same work.
CALLS = {
    "mapped file": "glyphmill solve a.in",
    "the same, copied in 4 KiB writes": "glyphmill solve copy.in",
    "redirected file": "glyphmill solve < a.in",
    "one thread": "glyphmill solve -j 1 a.in",
    "CRLF": "glyphmill solve crlf.in",
    "a space after each line": "glyphmill solve untidy.in",
    "pipe": "cat a.in | glyphmill solve",
    "`cat \\| cat` alone": "cat a.in | cat",
    "gzip": "glyphmill solve a.in.gz",
    "zstd": "glyphmill solve a.in.zst",
    "`zstd -d` alone": "zstd -dc a.in.zst",
    "JSON Lines": "glyphmill solve --format jsonl a.in",
    "`validate`": "glyphmill validate a.in",
    "`check`, last case wrong": "! glyphmill check a.in wrong.out",
    "the same with an answer file": "! glyphmill check a.in wrong.out a.out",
    "`show`, last case": "glyphmill show a.in --case $(cat last)",
    "`gen`": "glyphmill gen $(cat arguments)",
}


def column(profile: str, seed: int) -> Iterator[str]:
    shell(f"""
        echo {profile} --seed {seed} --size {SIZE} > arguments
        glyphmill gen $(cat arguments) -o a.in
        dd if=a.in of=copy.in bs=4k status=none
        glyphmill validate a.in | sed 's/.*input, //' | tr -dc 0-9 > last
        glyphmill solve a.in -o a.out
        sed '$s/.$/X/' a.out > wrong.out
        sed 's/$/\\r/' a.in | dd of=crlf.in bs=2M iflag=fullblock status=none
        sed 's/$/ /' a.in | dd of=untidy.in bs=2M iflag=fullblock status=none
        gzip -1kf a.in
        zstd -qf a.in
        for file in crlf.in untidy.in a.in.gz a.in.zst; do glyphmill solve $file | cmp - a.out; done
        glyphmill gen {profile} --seed {seed} --cases 1 -o small.in
        rm -rf small; mkdir small
        for part in $(seq {SMALL_FILES // 500}); do tee $(seq -f "small/$part-%g" 500) < small.in > /dev/null; done
        glyphmill gen {profile} --seed {seed} --size 100KB | zstd -qf -o packed.zst
        rm -rf packed; mkdir packed
        tee $(seq -f packed/%g {PACKED_FILES}) < packed.zst > /dev/null
        sync
    """)
    for time in seconds(list(CALLS.values())):
        yield f"{megabytes('a.in') / time:,.0f}"
    for folder in ("small", "packed"):
        [solving, listing] = seconds([f"glyphmill solve {folder}/*", f"echo {folder}/*"])
        yield f"{1000 * (solving - listing):.0f} ms"


def report(seed: int) -> None:
    columns = [list(column(profile, seed)) for profile in PROFILES]
    names = [*CALLS, f"{SMALL_FILES:,} files of one case", f"{PACKED_FILES} zstd files of 100 KB"]
    table(["MB/s", *(f"`{profile}`" for profile in PROFILES)], zip(names, *columns))
