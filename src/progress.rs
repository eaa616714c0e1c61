//! Shows a build's running tasks on a terminal.
//!
//! The scheduler's events go in. Nothing is left on the screen once a display is dropped.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, mem};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};

use crate::schedule::Observer;

const TICK: Duration = Duration::from_millis(80);

/// Whether the user has set `TRIFOLD_PROGRESS` to say that they want none.
pub fn is_switched_off() -> bool {
    env::var("TRIFOLD_PROGRESS")
        .is_ok_and(|value| matches!(&*value, "0" | "false" | "off" | "never"))
}

/// Whether a terminal here would have someone watching it, and could redraw a line.
pub fn is_watched() -> bool {
    let in_ci = env::var("CI").is_ok_and(|value| !matches!(&*value, "" | "0" | "false"));
    !in_ci && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// A bar for each running task, on standard error if that is a terminal.
pub struct Bars {
    screen: MultiProgress,
    bars: Mutex<BTreeMap<usize, ProgressBar>>,
    waiting: ProgressStyle,
    counting: ProgressStyle,
}

impl Bars {
    /// `None` if nobody would see them.
    pub fn new() -> Option<Self> {
        let screen = MultiProgress::new();
        (is_watched() && !is_switched_off() && !screen.is_hidden()).then(|| Self {
            screen,
            bars: Mutex::default(),
            waiting: style("{prefix:>12.cyan.bold} {spinner}"),
            counting: style("{prefix:>12.cyan.bold} [{bar:28}] {pos}/{len}"),
        })
    }
}

impl Observer for Bars {
    fn started(&self, task: usize, name: &str) {
        let bar = ProgressBar::hidden().with_style(self.waiting.clone());
        let bar = self.screen.add(bar.with_prefix(name.to_owned()));
        bar.enable_steady_tick(TICK);
        lock(&self.bars).insert(task, bar);
    }

    fn advanced(&self, task: usize, done: usize, total: usize) {
        let Some(bar) = lock(&self.bars).get(&task).cloned() else { return };
        if bar.length() != Some(total as u64) {
            bar.set_length(total as u64);
            bar.set_style(self.counting.clone());
        }
        bar.set_position(done as u64);
    }

    fn finished(&self, task: usize) {
        let Some(bar) = lock(&self.bars).remove(&task) else { return };
        bar.finish_and_clear();
        self.screen.remove(&bar);
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        _ = self.screen.clear();
    }
}

/// All running tasks on one line, of a terminal that Cargo is drawing on too.
pub struct Line {
    bar: ProgressBar,
    tasks: Mutex<BTreeMap<usize, Running>>,
}

struct Running {
    name: String,
    count: String,
}

impl Line {
    /// `heading` stands before the tasks.
    pub fn new(terminal: File, heading: String) -> Self {
        let terminal = Box::new(Shared { terminal, pending: Mutex::default() });
        let target = ProgressDrawTarget::term_like_with_hz(terminal, 20);
        let bar = ProgressBar::with_draw_target(None, target).with_style(style("{prefix}: {msg}"));
        bar.set_prefix(heading);
        // Cargo draws over the line now and then.
        bar.enable_steady_tick(TICK);
        Self { bar, tasks: Mutex::default() }
    }

    fn update(&self, change: impl FnOnce(&mut BTreeMap<usize, Running>)) {
        let mut tasks = lock(&self.tasks);
        change(&mut tasks);
        let shown: Vec<_> =
            tasks.values().map(|task| [&*task.name, &task.count].concat()).collect();
        if !shown.is_empty() {
            self.bar.set_message(shown.join(", "));
        }
    }
}

impl Observer for Line {
    fn started(&self, task: usize, name: &str) {
        let running = Running { name: name.into(), count: String::new() };
        self.update(|tasks| _ = tasks.insert(task, running));
    }

    fn advanced(&self, task: usize, done: usize, total: usize) {
        let count = format!(" {done}/{total}");
        self.update(|tasks| _ = tasks.entry(task).and_modify(|task| task.count = count));
    }

    fn finished(&self, task: usize) {
        self.update(|tasks| _ = tasks.remove(&task));
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.bar.disable_steady_tick();
        self.bar.finish_and_clear();
    }
}

/// A terminal on which the cursor never leaves the start of its line, which is where Cargo
/// expects to find it.
#[derive(Debug)]
struct Shared {
    terminal: File,
    pending: Mutex<String>,
}

impl TermLike for Shared {
    /// The terminal itself cuts the line, since wrapping is off while it is written.
    fn width(&self) -> u16 {
        500
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        lock(&self.pending).push_str(text);
        Ok(())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn flush(&self) -> io::Result<()> {
        let text = mem::take(&mut *lock(&self.pending));
        // One write, so that nothing of Cargo's can land in the middle of it.
        let line = format!("\r\x1b[?7l{}\x1b[K\x1b[?7h\r", text.trim_end());
        (&self.terminal).write_all(line.as_bytes())
    }

    fn clear_line(&self) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template);
    style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ")
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
