//! The `lexmap` command.

fn main() -> std::process::ExitCode {
    lexmap::cli::main(std::env::args_os()).into()
}
