//! Finds the terminal that Cargo is writing to, although it hides a build script's own output.
//!
//! An editor's `cargo check` may have a controlling terminal too, with the editor on it. So this
//! asks what the parent process is doing, and does not just open that terminal.

use std::env;
use std::fs::File;
use std::io::IsTerminal;

use crate::api::progress;

/// Who is following the build.
pub enum Audience {
    /// Someone who asked for silence.
    Nobody,
    /// A log, or a program.
    Log,
    /// Someone at this terminal.
    Terminal(File),
}

impl Audience {
    pub fn find() -> Self {
        let arguments = parent::arguments();
        let is = |name, value| env::var_os(name).is_some_and(|found| found == value);
        let is_quiet = is("CARGO_TERM_QUIET", "true")
            || arguments.iter().take_while(|a| *a != "--").any(|a| a == "-q" || a == "--quiet");
        if is_quiet || progress::is_switched_off() {
            return Self::Nobody;
        }
        let is_for_a_program = arguments.iter().any(|argument| {
            argument.starts_with("json") || argument.starts_with("--message-format=json")
        });
        if is_for_a_program || is("CARGO_TERM_PROGRESS_WHEN", "never") || !progress::is_watched() {
            return Self::Log;
        }
        parent::stderr().filter(File::is_terminal).map_or(Self::Log, Self::Terminal)
    }
}

/// `word` as Cargo would open a line with it.
pub fn status(word: &str) -> String {
    let is_plain = env::var_os("CARGO_TERM_COLOR").is_some_and(|value| value == "never");
    progress::verb(word, (progress::allows_colour() && !is_plain).then_some(progress::GREEN))
}

#[cfg(target_os = "linux")]
mod parent {
    use std::fs::{self, File};
    use std::os::unix::fs::FileTypeExt;
    use std::os::unix::process::parent_id;

    #[allow(clippy::disallowed_methods, reason = "no site depends on it")]
    pub fn arguments() -> Vec<String> {
        let line = fs::read(format!("/proc/{}/cmdline", parent_id())).unwrap_or_default();
        String::from_utf8_lossy(&line).split('\0').map(String::from).collect()
    }

    pub fn stderr() -> Option<File> {
        let path = format!("/proc/{}/fd/2", parent_id());
        // Opening a pipe could block.
        let is_device = fs::metadata(&path).ok()?.file_type().is_char_device();
        is_device.then(|| File::options().write(true).open(path).ok())?
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
mod parent {
    use std::fs::File;
    use std::os::unix::process::parent_id;
    use std::process::Command;

    pub fn arguments() -> Vec<String> {
        let ps =
            Command::new("/bin/ps").args(["-o", "args=", "-p", &parent_id().to_string()]).output();
        let line = ps.map(|output| output.stdout).unwrap_or_default();
        String::from_utf8_lossy(&line).split_whitespace().map(String::from).collect()
    }

    pub fn stderr() -> Option<File> {
        File::options().write(true).open("/dev/tty").ok()
    }
}

#[cfg(not(unix))]
mod parent {
    pub fn arguments() -> Vec<String> {
        Vec::new()
    }

    pub fn stderr() -> Option<std::fs::File> {
        None
    }
}
