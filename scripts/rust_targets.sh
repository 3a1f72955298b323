# Sourced by the scripts that build for other platforms.

# Takes Rust's standard library for each target from rustup, or else from conda-forge by micromamba.
add_targets() {
    rustup target add "$@" 2>/dev/null && return
    local rust=$CARGO_TARGET_DIR/rust packages=(rust=1.94.0) target
    for target in "$(uname -m)-unknown-linux-gnu" "$@"; do
        packages+=("rust-std-$target=1.94.0")
    done
    [[ -x $rust/bin/rustc ]] || micromamba create -y -q -p "$rust" --no-deps -c conda-forge "${packages[@]}"
    export RUSTC=$rust/bin/rustc CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
}
