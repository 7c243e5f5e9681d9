#!/usr/bin/env bash
# Reproduces the tables and the chart of docs/performance.md. Arguments go to performance.py.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
cargo build --manifest-path "$root/Cargo.toml" --release --locked --bin glyphmill --example aho-corasick-peer
python3 -m venv "$root/target/peers"
"$root/target/peers/bin/pip" install --quiet --requirement "$root/scripts/requirements.txt"
exec "$root/target/peers/bin/python" "$root/scripts/performance.py" "$@"
