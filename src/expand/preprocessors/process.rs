//! Feeds a program its input and gathers its output, and stops one that would never end.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::time::{Duration, Instant};
use std::{env, thread};

/// For how many seconds a program may print nothing. `cargo run` reports each crate that it
/// compiles, so a slow start is not taken for a hang.
const SILENCE: u64 = 60;

/// The variable that changes that.
const PATIENCE: &str = "TRIFOLD_RUN_TIMEOUT";

/// How many such spans a program may take in all.
const SPANS: u32 = 10;

/// How much a program may print, beyond ten times what it was given.
const SPARE_BYTES: usize = 128 << 20;

/// How often a program that has closed its output is asked whether it has ended.
const POLL: Duration = Duration::from_millis(1);

/// What a program left.
pub struct Ending {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    stderr: String,
}

/// Why a program was stopped.
pub struct Stop {
    pub reason: String,
    pub hint: String,
}

impl Ending {
    /// Whether its messages hold more than a report of progress.
    pub fn has_complained(&self) -> bool {
        let said = self.stderr.to_ascii_lowercase();
        let mut own = said.lines().filter(|line| !line.starts_with(' '));
        own.any(|line| ["warn", "error", "panic"].iter().any(|word| line.contains(word)))
    }

    /// The end of its messages, where the cause of a failure is.
    pub fn last_words(&self) -> String {
        last_words(&self.stderr)
    }
}

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

/// Gives `child` its input, and waits for it to end.
pub fn finish(mut child: Child, input: Vec<u8>) -> Result<Ending, Stop> {
    let seconds = env::var(PATIENCE).ok().and_then(|text| text.trim().parse::<u32>().ok());
    let silence = Duration::from_secs(seconds.map_or(SILENCE, u64::from));
    let most_bytes = SPARE_BYTES + 10 * input.len();
    // These threads are never joined: a process that the child started may keep a pipe open.
    let stdin = child.stdin.take();
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    let (sender, pieces) = mpsc::sync_channel(16);
    forward(child.stdout.take(), 0, sender.clone());
    forward(child.stderr.take(), 1, sender);

    let (began, mut heard) = (Instant::now(), Instant::now());
    let mut printed = [Vec::new(), Vec::new()];
    let (reason, is_late) = loop {
        match pieces.recv_timeout(silence.saturating_sub(heard.elapsed())) {
            Ok((stream, piece)) => {
                printed[stream].extend(piece);
                heard = Instant::now();
            }
            Err(_) => match child.try_wait() {
                Ok(Some(status)) => {
                    let [stdout, stderr] = printed;
                    return Ok(Ending {
                        status,
                        stdout,
                        stderr: String::from_utf8_lossy_owned(stderr),
                    });
                }
                _ => thread::sleep(POLL),
            },
        }
        if printed[0].len() + printed[1].len() > most_bytes {
            break (format!("printed more than {} MiB", most_bytes >> 20), false);
        } else if heard.elapsed() > silence {
            break (format!("was silent for {} s", silence.as_secs()), true);
        } else if began.elapsed() > silence * SPANS {
            break (format!("ran for {} s", began.elapsed().as_secs()), true);
        }
    };
    _ = child.kill().and_then(|()| child.wait());
    let said = last_words(&String::from_utf8_lossy(&printed[1]));
    Err(Stop {
        reason: format!("{reason}, and was stopped\n{said}").trim_end().into(),
        hint: match is_late {
            true => format!("if it needs longer, set `{PATIENCE}` to a number of seconds"),
            false => "it must print the book once, and then end".into(),
        },
    })
}

/// Sends on what a pipe gives, from a thread of its own.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    stream: usize,
    to: SyncSender<(usize, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && to.send((stream, buffer[..length].to_vec())).is_ok()
        {}
    });
}

fn last_words(messages: &str) -> String {
    /// More would bury the diagnostic.
    const LINES: usize = 12;
    const COLUMNS: usize = 300;

    let lines = messages.trim().lines().rev().take(LINES);
    let mut lines: Vec<String> = lines.map(|line| line.chars().take(COLUMNS).collect()).collect();
    lines.reverse();
    lines.join("\n")
}
