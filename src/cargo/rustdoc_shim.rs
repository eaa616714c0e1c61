//! Stands in for rustdoc, and passes on Cargo's arguments with the examples as the crate's root.
//!
//! This is a program, not a module. `doctest` compiles it when it is needed.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    let variable = |name| env::var_os(name).unwrap_or_default();
    let is_root = |path: &Path| path.extension().is_some_and(|end| end == "rs") && path.is_file();
    let mut arguments: Vec<_> = env::args_os().skip(1).collect();
    // A build script may run rustdoc too, for some other purpose.
    if arguments.iter().any(|argument| argument == "--test") {
        let Some(root) = arguments.iter_mut().find(|argument| is_root(argument.as_ref())) else {
            eprintln!("error: trifold cannot find the library's root in {arguments:?}");
            return Ok(ExitCode::FAILURE);
        };
        *root = variable("TRIFOLD_SHIM_ROOT");
    }
    let status = Command::new(variable("TRIFOLD_SHIM_RUSTDOC")).args(arguments).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
