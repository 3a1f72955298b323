#!/usr/bin/env bash
# Checks, from Linux, that the library, the command and the tests compile for macOS and Windows.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/others
source scripts/rust_targets.sh
add_targets "${targets[@]}"

# The dependencies' C code needs each system's own headers. A check links nothing, so this stands
# in for the C compiler and the archiver, and leaves an empty file where their output would be.
skip=$CARGO_TARGET_DIR/skip
cat >"$skip" <<'END'
#!/bin/sh
for word; do
    word=${word#-out:}
    case ${word#-Fo} in /*.o | /*.a | /*.lib) touch "${word#-Fo}" ;; esac
done
END
chmod +x "$skip"

for target in "${targets[@]}"; do
    env "CC_$target=$skip" "AR_$target=$skip" RUSTFLAGS='-D warnings' \
        cargo check --locked --target "$target" --all-targets --features blake3/pure
done
