//! The commands and their flags. The comments on them are the text of `--help`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, ValueEnum};

use super::Host;

/// Turns a folder of Markdown into a site, an offline copy and a book.
#[derive(Debug, Parser)]
#[command(name = "trifold", version, arg_required_else_help = true)]
pub enum Command {
    /// Write _site/, _site-offline/ and _site-pdf/
    Build(Once),
    /// Report every fault and write nothing, as `build --strict --dry-run` does
    Check(Once),
    /// Preview the site in a browser that reloads when you save
    Serve(Serve),
    /// Build, then typeset _site-pdf/book.pdf
    Pdf(Once),
    /// Add a starter docs/ and the Cargo wiring; overwrites nothing
    Init {
        /// The package's folder
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
}

/// What every command that builds can be told.
#[derive(Debug, Args)]
pub struct Common {
    /// A folder of Markdown, an mdBook book or a just-the-docs site [default: docs]
    pub source: Option<PathBuf>,
    /// Where the trees go [default: target/site/PACKAGE in a Cargo package, else SOURCE]
    #[arg(short, long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The origin that the site will be hosted at, such as https://example.org
    #[allow(rustdoc::bare_urls, reason = "this is shown in a terminal")]
    #[arg(long, value_name = "URL")]
    pub url: Option<String>,
    /// The path under that origin, such as /guide
    #[arg(long, value_name = "PATH")]
    pub baseurl: Option<String>,
    /// Let the site read a file or folder outside the project; may be repeated
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// Let the book's preprocessor of this name run, or `cargo` for API links; may be repeated
    #[arg(long, value_name = "NAME")]
    pub allow_run: Vec<String>,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZero<u8>>,
    /// Print only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
    /// How to print warnings and errors
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
    #[arg(skip)]
    pub host_program: Host,
}

/// The forms in which diagnostics are printed.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum MessageFormat {
    /// As rustc does, to standard error
    Human,
    /// One object to a line, to standard output
    Json,
}

/// The flags of a single build.
#[derive(Debug, Args)]
pub struct Once {
    #[command(flatten)]
    pub common: Common,
    /// Leave out _site-offline/
    #[arg(long)]
    pub no_offline: bool,
    /// Leave out _site-pdf/
    #[arg(long)]
    pub no_pdf: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Do all the work and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Reuse nothing from earlier builds
    #[arg(long)]
    pub force: bool,
    /// Print how long each task took, and draw the timeline as .trifold/timings.svg
    #[arg(long)]
    pub timings: bool,
}

/// The flags of the preview.
#[derive(Debug, Args)]
pub struct Serve {
    #[command(flatten)]
    pub common: Common,
    /// The address to listen on; 0.0.0.0 shows the site to your whole network
    #[arg(long, default_value = "127.0.0.1")]
    pub host: String,
    /// The port to listen on; 0 takes any free one
    #[arg(short, long, default_value_t = 4000)]
    pub port: u16,
}

impl Command {
    /// The flags that it shares with the other commands that build, if it builds.
    pub fn common(&mut self) -> Option<&mut Common> {
        match self {
            Self::Build(flags) | Self::Check(flags) | Self::Pdf(flags) => Some(&mut flags.common),
            Self::Serve(flags) => Some(&mut flags.common),
            Self::Init { .. } => None,
        }
    }
}

/// Ends the process as a wrong flag would.
pub fn misuse(message: &str) -> ! {
    Command::command().error(ErrorKind::ArgumentConflict, message).exit()
}
