//! The `trifold` command.

fn main() {
    trifold::cli::main()
}
