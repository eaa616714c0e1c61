//! Shows a build's running tasks on a terminal.
//!
//! The scheduler's events go in. Nothing is left on the screen once a display is dropped.

#[cfg(feature = "cli")]
mod bars;
mod line;

use std::env;
use std::time::Duration;

use indicatif::ProgressStyle;

#[cfg(feature = "cli")]
pub use self::bars::Bars;
pub use self::line::Line;

/// The terminal's code for the colour of success.
pub const GREEN: u8 = 92;

/// How often a display is drawn again.
const TICK: Duration = Duration::from_millis(80);

/// Whether the user has set `TRIFOLD_PROGRESS` to say that they want none.
pub fn is_switched_off() -> bool {
    env::var("TRIFOLD_PROGRESS")
        .is_ok_and(|value| matches!(&*value, "0" | "false" | "off" | "never"))
}

/// Whether a terminal here would have someone watching it, and could redraw a line.
pub fn is_watched() -> bool {
    let in_ci = env::var("CI").is_ok_and(|value| !matches!(&*value, "" | "0" | "false"));
    !in_ci && !is_dumb()
}

/// Whether the user's terminal may be sent colours.
pub fn allows_colour() -> bool {
    env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && !is_dumb()
}

/// The word that opens a line, aligned and coloured as Cargo's are.
pub fn verb(word: &str, colour: Option<u8>) -> String {
    match colour {
        Some(colour) => format!("\x1b[1;{colour}m{word:>12}\x1b[0m"),
        None => format!("{word:>12}"),
    }
}

/// A number with its noun, such as `1 page` or `2 pages`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn is_dumb() -> bool {
    env::var_os("TERM").is_some_and(|term| term == "dumb")
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template);
    style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ")
}
