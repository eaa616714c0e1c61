//! The `trifold` command.

fn main() -> std::process::ExitCode {
    trifold::cli::main()
}
