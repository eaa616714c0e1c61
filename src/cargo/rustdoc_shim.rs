//! Stands in for rustdoc, and passes on Cargo's arguments with the examples as the crate's root.
//!
//! This is a program, not a module. `doctest` compiles it when it is needed.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

fn main() -> std::io::Result<ExitCode> {
    let variable = |name| env::var(name).unwrap_or_default();
    let is_root = |path: &Path| path.extension().is_some_and(|end| end == "rs") && path.is_file();
    let mut arguments: Vec<_> = env::args().skip(1).collect();
    // If they are too long for a command line, Cargo puts them into a temporary file.
    let list = arguments.first().and_then(|first| first.strip_prefix('@')).map(String::from);
    if let Some(list) = &list {
        arguments = fs::read_to_string(list)?.lines().map(String::from).collect();
    }
    // A build script may run rustdoc too, for some other purpose.
    if arguments.iter().any(|argument| argument == "--test") {
        let Some(root) = arguments.iter_mut().find(|argument| is_root(argument.as_ref())) else {
            eprintln!("error: trifold cannot find the library's root in {arguments:?}");
            return Ok(ExitCode::FAILURE);
        };
        *root = variable("TRIFOLD_SHIM_ROOT");
    }
    if list.is_some() {
        let changed = variable("TRIFOLD_SHIM_ROOT") + ".arguments";
        fs::write(&changed, arguments.join("\n"))?;
        arguments = vec![format!("@{changed}")];
    }
    let status = Command::new(variable("TRIFOLD_SHIM_RUSTDOC")).args(arguments).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
