//! Runs the Sass compiler in a child process, whose end the command survives.
//!
//! No thread can recover from a stack overflow or a failed allocation. So the command starts itself
//! again with the same arguments and a variable set, and relays the compiler's messages as lines of
//! JSON. The child asks for every file, so reads stay confined and recorded.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::compiler::{self, Answer, Failure, Job, Message, Question};
use crate::base::limits::SASS_SECONDS;

const VARIABLE: &str = "TRIFOLD_SASS_CHILD";

/// Opens each line of ours, because a user's `main` may print others first.
const MARK: &str = "trifold-sass ";

/// Whether this executable becomes the child when it is started again.
static CAN_START: AtomicBool = AtomicBool::new(false);

/// The command calls this first. In the child, it compiles one stylesheet and never returns.
pub fn enable_child() {
    if env::var_os(VARIABLE).is_some() {
        serve();
        process::exit(0);
    }
    CAN_START.store(true, Ordering::Relaxed);
}

/// As [`compiler::run`]. `None` if there can be no child, as in a library.
pub fn run(
    job: &Job,
    mut answer: impl FnMut(Question) -> Option<Answer>,
) -> Option<Result<String, Failure>> {
    CAN_START.load(Ordering::Relaxed).then_some(())?;
    let command = Command::new(env::current_exe().ok()?)
        .args(env::args_os().skip(1))
        .env(VARIABLE, "1")
        // The command's allocator would reserve more than the limit on memory at once.
        .env("MIMALLOC_ARENA_RESERVE", "32MiB")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut child = Running(command.ok()?);
    let (mut input, mut output) = (child.0.stdin.take()?, BufReader::new(child.0.stdout.take()?));
    let ((ready, readiness), (messages, heard)) = (mpsc::channel(), mpsc::channel());
    let relay = move || -> Option<()> {
        ready.send(receive::<()>(&mut output)?).ok()?;
        loop {
            messages.send(receive(&mut output)?).ok()?;
        }
    };
    thread::Builder::new().spawn(relay).ok()?;
    readiness.recv_timeout(Duration::from_secs(SASS_SECONDS)).ok()?;
    send(&mut input, job)?;
    // If an answer cannot be sent the child has died, which the next message shows.
    let reply = |question| answer(question).map(|answer| _ = send(&mut input, &answer));
    Some(compiler::listen(&heard, Some(SASS_SECONDS), reply))
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The child's whole life. Its own deadline ends it if the command was killed.
fn serve() -> Option<()> {
    #[cfg(unix)]
    {
        use rlimit::Resource;
        let memory = crate::base::limits::SASS_BYTES;
        // This fails only if the limit is lower already.
        _ = Resource::DATA.set(memory, memory);
        _ = Resource::CORE.set(0, 0);
    }
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    send(&mut output, &())?;
    let outcome = compiler::run(&receive(&mut input)?, Some(SASS_SECONDS), |question| {
        send(&mut output, &Message::Ask(question))?;
        receive(&mut input)
    });
    send(&mut output, &Message::Done(outcome))
}

fn send(pipe: &mut impl Write, value: &impl Serialize) -> Option<()> {
    let line = format!("{MARK}{}\n", serde_json::to_string(value).ok()?);
    pipe.write_all(line.as_bytes()).and_then(|()| pipe.flush()).ok()
}

fn receive<T: DeserializeOwned>(pipe: &mut impl BufRead) -> Option<T> {
    let parse = |line: String| Some(serde_json::from_str(line.split_once(MARK)?.1));
    pipe.lines().map_while(Result::ok).find_map(parse)?.ok()
}
