#!/usr/bin/env bash
# Prints the tables of docs/performance.md, from `glyphmill bench` and `glyphmill report`.
#
# Usage: [WORDS=COMMAND] [GLYPHS=COMMAND] scripts/performance.sh [workloads] [interfaces] [shapes]
#
# WORDS and GLYPHS are baselines, by their full paths. SIZE, such as 2MB, makes a quick trial without
# the giant cases. Each table's records, full report and chart are left in target/performance/TABLE.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cargo build --manifest-path "$root/Cargo.toml" --release --locked --bin glyphmill \
    --example aho-corasick-peer --example flood-fill-peer
PATH="$root/target/release:$root/target/release/examples:$PATH"
seed=4099

# Saves one more record. A wrong answer ends the script.
bench() {
    record=$((record + 1))
    glyphmill bench "$@" --seed $seed --json "$record.json" > last.txt 2>&1 || { cat last.txt >&2; exit 1; }
}

# Writes a file in small pieces, as most programs do.
save() { dd of="$1" bs=4k conv=fdatasync status=none; }

workloads() {
    python3 -m venv "$root/target/peers"
    "$root/target/peers/bin/pip" install --quiet --requirement "$root/scripts/requirements.txt"
    # The peers use one core.
    export OPENCV_FOR_THREADS_NUM=1 OPENBLAS_NUM_THREADS=1
    local python aho=(--run aho-corasick-peer --name aho-corasick)
    python=$(printf '%q ' "$root/target/peers/bin/python" "$root/scripts/peers.py")
    local opencv=(--run "$python opencv" --name OpenCV)
    bench words-{max,tiny,binary,near-miss} ${SIZE:+--size "$SIZE"} --runs 7 \
        ${WORDS:+--run "$WORDS" --name baseline} "${aho[@]}"
    [ "${SIZE:-}" ] || bench words-giant --time 3s "${aho[@]}" --run "$python hyperscan" --name Hyperscan
    [ "${SIZE:-}" ] || bench words-giant-near-miss --time 3s "${aho[@]}"
    bench glyphs-{max,drawn,tiny,dense,maze} ${SIZE:+--size "$SIZE"} --runs 7 \
        ${GLYPHS:+--run "$GLYPHS" --name baseline} "${opencv[@]}"
    [ "${SIZE:-}" ] || bench glyphs-giant --time 3s "${opencv[@]}"
}

# Every rate counts the bytes of the plain file. A command that prints no answers must succeed, and
# `cat` then prints them for it.
interfaces() {
    local profile size=${SIZE:-200MB}
    for profile in {words,glyphs}-{max,tiny}; do
        local gen="glyphmill gen $profile --seed $seed --size $size" file=$profile.in answers=$profile.ans
        local silent="> /dev/null && cat $answers"
        $gen --answers "$answers" | save "$file"
        sed 's/$/\r/' "$file" | save crlf.in
        sed 's/$/ /' "$file" | save untidy.in
        gzip -1 < "$file" | save in.gz
        zstd -q < "$file" | save in.zst
        bench "$file" --size 1TB --runs 5 \
            --run 'glyphmill solve -j 1' --name 'one thread' \
            --run "sh -c 'cat | glyphmill solve'" --name pipe \
            --run 'glyphmill solve crlf.in' --name CRLF \
            --run 'glyphmill solve untidy.in' --name 'a space after each line' \
            --run 'glyphmill solve in.gz' --name gzip \
            --run 'glyphmill solve in.zst' --name zstd \
            --run "sh -c 'glyphmill solve --format jsonl $silent'" --name 'JSON Lines' \
            --run "sh -c 'glyphmill validate $silent'" --name validate \
            --run "sh -c 'glyphmill check $file $answers $silent'" --name check \
            --run "sh -c '$gen $silent'" --name gen \
            --run "$gen -o /dev/null --answers -" --name 'gen with answers'
        rm ./*.in ./*.ans in.gz in.zst
    done
}

# 200x200 images whose even and odd rows draw their digits from two alphabets.
images() {
    awk -v even="$2" -v odd="$3" -v seed=$seed 'BEGIN {
        srand(seed)
        for (image = 0; image < 1000; image++) {
            print "200 50"
            for (row = 0; row < 200; row++) {
                digits = row % 2 ? odd : even
                for (col = 0; col < 50; col++) printf "%s", substr(digits, 1 + int(rand() * length(digits)), 1)
                print ""
            }
        }
        print "0 0"
    }' | save "$1.in"
    flood-fill-peer < "$1.in" > "$1.ans"
    bench "$1.in" --time 1s
    rm "$1.in" "$1.ans"
}

shapes() {
    local many=(--size "${SIZE:-50MB}" --time 1s) side
    local large=(words-giant --rows 5000 --cols 5000 --size 1 --time 1s)
    for side in 9 20 64 65 1000; do bench words-max --rows $side --cols $side "${many[@]}"; done
    bench words-binary --rows 65 --cols 65 "${many[@]}"
    bench words-max --rows 200 --cols 200 --words 1000 "${many[@]}"
    bench words-extreme glyphs-extreme "${many[@]}"
    images noise 0123456789abcdef 0123456789abcdef
    images checkerboard a 5
    [ -z "${SIZE:-}" ] || return 0
    bench words-max --rows 1000000 --cols 1 "${many[@]}"
    bench "${large[@]}" --words 100,100000,1000000
    bench "${large[@]}" --alphabet 4
    bench "${large[@]}" --alphabet 2 --word-length 20-60 --words 300000
    bench glyphs-giant --rows 100 --cols 1000000 --size 1 --time 1s
    bench glyphs-maze --rows 10000 --cols 2500 --size 1 --time 1s
}

[ $# -gt 0 ] || set -- workloads interfaces shapes
for table in "$@"; do
    case $table in
        workloads | interfaces | shapes) ;;
        *) echo "there is no table $table" >&2; exit 2 ;;
    esac
    rm -rf "$root/target/performance/$table"
    mkdir -p "$root/target/performance/$table"
    cd "$root/target/performance/$table"
    record=100
    "$table"
    glyphmill report ./*.json -o report.md -o chart.svg 2> /dev/null
    printf '\n## %s\n\n' "$table"
    # The machine, the first table, which is the overview, and any warning.
    awk 'NR == 1 || /^Other work/ { print; print "" } /^###/ { tables++ } tables == 1 && !/^###/' report.md
done
