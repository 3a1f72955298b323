#!/usr/bin/env bash
# Installs the last commit in each of four ways, outside the checkout, and runs the demo with each.
set -euo pipefail

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# In a folder used before, `cargo install --git` would take an older commit's build for fresh.
export CARGO_TARGET_DIR=$scratch/target LEXMAP_CACHE=$scratch/cache
cd "$scratch"
git clone --quiet "$repository" clone
url=file://$scratch/clone

# The argument is the folder of an install. All must give the same results.
demo() {
    "$1/bin/lexmap" run clone/configs/demo.yaml --out "runs/$1" --quiet >/dev/null
    "$1/bin/lexmap" translate "runs/$1" house -k 1 --quiet
    cmp "runs/$1/results.json" runs/cargo-git/results.json
    echo "ok: $1"
}

python_demo() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "$2"
    "$1/bin/python" -c 'import lexmap; lexmap.run("clone/configs/demo.yaml", out="runs/module")'
    cmp runs/module/results.json runs/cargo-git/results.json
    demo "$1"
}

cargo install --locked --git "$url" --root cargo-git
demo cargo-git

git -C clone archive --prefix lexmap/ -o "$scratch/lexmap.tar.gz" HEAD
tar -xzf lexmap.tar.gz
cargo install --locked --path lexmap --root cargo-archive
demo cargo-archive

python3 -m venv builder
builder/bin/pip wheel --quiet --no-deps --wheel-dir wheels ./clone
python_demo pip-wheel wheels/*.whl

python_demo pip-git "git+$url"
