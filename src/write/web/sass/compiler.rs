//! Runs the Sass compiler on a thread that can be left behind.
//!
//! The compiler has no limits and cannot be interrupted. So it borrows nothing and never touches
//! the disk: a [`Job`] goes in, [`Message`]s come out, and whoever answers them can stop listening.

use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use grass_compiler::{ErrorKind, Fs, Options, OutputStyle};
use serde::{Deserialize, Serialize};

use super::meter::{Meter, STACK_BYTES};
use crate::base::limits;

/// The compiler panics if an import cannot be read, so this stands in for the text of one.
pub const UNREADABLE: &str = "@error unreadable";

/// A stylesheet to compile.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub file: PathBuf,
    /// Where else imports are looked for.
    pub folders: Vec<PathBuf>,
}

/// What the compiler says.
#[derive(Serialize, Deserialize)]
pub enum Message {
    Ask(Question),
    Done(Result<String, Failure>),
}

#[derive(Serialize, Deserialize)]
pub enum Question {
    IsFolder(PathBuf),
    IsFile(PathBuf),
    Read(PathBuf),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Exists(bool),
    Text(String),
}

/// Why there is no CSS.
#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    /// The line and the column count from 1.
    Invalid {
        message: String,
        file: PathBuf,
        line: usize,
        column: usize,
    },
    /// The meter stopped it on this line.
    Endless {
        message: String,
        file: PathBuf,
        line: usize,
    },
    /// It took more than this many seconds.
    Slow(u64),
    TooLarge,
    /// The compiler ended without a word.
    Crashed,
    /// A question was left unanswered on purpose.
    Stopped,
}

/// Compiles on a new thread. `answer` may stop that by returning `None`.
pub fn run(
    job: &Job,
    seconds: Option<u64>,
    mut answer: impl FnMut(Question) -> Option<Answer>,
) -> Result<String, Failure> {
    let ((messages, heard), (reply, answers)) = (mpsc::channel(), mpsc::channel());
    let (job, line) = (job.clone(), Line { messages, answers });
    let work = move || {
        let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| compile(&job, &line)));
        let outcome = outcome.unwrap_or_else(|payload| {
            Err(payload.downcast().map_or(Failure::Crashed, |failure| *failure))
        });
        _ = line.messages.send(Message::Done(outcome));
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map_err(|_| Failure::Crashed)?;
    listen(&heard, seconds, |question| answer(question).map(|answer| _ = reply.send(answer)))
}

/// Hands each question to `reply`, until the compiler is done or its `seconds` are up.
pub fn listen(
    messages: &Receiver<Message>,
    seconds: Option<u64>,
    mut reply: impl FnMut(Question) -> Option<()>,
) -> Result<String, Failure> {
    let (start, seconds) = (Instant::now(), seconds.unwrap_or(u64::MAX));
    while let Some(left) = Duration::from_secs(seconds).checked_sub(start.elapsed()) {
        match messages.recv_timeout(left) {
            Ok(Message::Ask(question)) => reply(question).ok_or(Failure::Stopped)?,
            Ok(Message::Done(outcome)) => return outcome,
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => return Err(Failure::Crashed),
        }
    }
    Err(Failure::Slow(seconds))
}

fn compile(job: &Job, line: &Line) -> Result<String, Failure> {
    let meter = Meter::start();
    let options = Options::default()
        .fs(line)
        .logger(&meter)
        .load_paths(&job.folders)
        .style(OutputStyle::Compressed)
        .allows_charset(false);
    match grass_compiler::from_path(&job.file, &options).map_err(|error| error.kind()) {
        Ok(css) if css.len() > limits::TEXT_BYTES => Err(Failure::TooLarge),
        Ok(css) => Ok(css),
        Err(ErrorKind::ParseError { message, loc, .. }) => Err(Failure::Invalid {
            message,
            file: loc.file.name().into(),
            line: loc.begin.line + 1,
            column: loc.begin.column + 1,
        }),
        Err(_) => Err(Failure::Crashed),
    }
}

/// The compiler's end of the exchange, which is its whole disk.
#[derive(Debug)]
struct Line {
    messages: Sender<Message>,
    answers: Receiver<Answer>,
}

impl Line {
    fn ask(&self, question: Question) -> Option<Answer> {
        self.messages.send(Message::Ask(question)).ok()?;
        self.answers.recv().ok()
    }
}

impl Fs for Line {
    fn is_dir(&self, path: &Path) -> bool {
        matches!(self.ask(Question::IsFolder(without_dots(path))), Some(Answer::Exists(true)))
    }

    fn is_file(&self, path: &Path) -> bool {
        matches!(self.ask(Question::IsFile(without_dots(path))), Some(Answer::Exists(true)))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(match self.ask(Question::Read(path.into())) {
            Some(Answer::Text(text)) => text.into(),
            _ => UNREADABLE.into(),
        })
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(without_dots(path))
    }
}

/// Follows `..` as in a URL, which is what an import is. The theme's folders are not on the disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_ends_what_would_take_years() {
        // Each partial imports the next twice.
        let number = |file: PathBuf| file.to_str()?.strip_suffix(".scss")?.parse::<u8>().ok();
        let answer = |question| {
            Some(match question {
                Question::IsFolder(path) | Question::IsFile(path) => {
                    Answer::Exists(number(path).is_some())
                }
                Question::Read(file) => {
                    let next = number(file)? + 1;
                    Answer::Text(format!("@import '{next}';").repeat(if next < 50 { 2 } else { 0 }))
                }
            })
        };
        let outcome = run(&Job { file: "0.scss".into(), folders: Vec::new() }, Some(1), answer);
        assert!(matches!(outcome, Err(Failure::Slow(1))), "{outcome:?}");
    }
}
