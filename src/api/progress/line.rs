//! One line for all running tasks, for a terminal that Cargo is drawing on too.
//!
//! Anything that moved the cursor up would erase Cargo's warnings.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::mem;

use indicatif::{ProgressBar, ProgressDrawTarget, TermLike};

use super::{TICK, style};
use crate::base::sync::Mutex;
use crate::schedule::Observer;

/// The line, and the tasks on it.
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
        let mut tasks = self.tasks.lock();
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
        self.pending.lock().push_str(text);
        Ok(())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn flush(&self) -> io::Result<()> {
        let text = mem::take(&mut *self.pending.lock());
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
