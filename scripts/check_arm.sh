#!/usr/bin/env bash
# Runs the tests of the search and of the text parser on an emulated 64-bit ARM processor.
# It needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
#
# With --if-changed it does nothing while that code is as it was when the tests last passed.
set -euo pipefail
cd "$(dirname "$0")/.."

record=.ci/tested-on-arm
code=$(find src/search src/embeddings/text -name '*.rs' | LC_ALL=C sort | xargs cat | sha256sum)
if [[ ${1:-} == --if-changed && $(cat "$record" 2>/dev/null) == "${code%% *}" ]]; then
    exit 0
fi

if ! command -v qemu-aarch64 >/dev/null || ! command -v aarch64-linux-gnu-gcc >/dev/null; then
    sudo=()
    ((EUID == 0)) || sudo=(sudo)
    "${sudo[@]}" apt-get -qq update
    "${sudo[@]}" apt-get -qq install --no-install-recommends \
        gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
fi
target=aarch64-unknown-linux-gnu
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/arm
source scripts/rust_targets.sh
add_targets "$target"

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu"
LEXMAP_EXPECTED_KERNELS=neon cargo test --locked --target "$target" --lib \
    --config profile.dev.package.lexmap.codegen-units=16 -- search:: embeddings::text
echo "${code%% *}" >"$record"
