//! A bar for each running task, for a terminal that trifold has to itself.

use std::collections::BTreeMap;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::{TICK, is_switched_off, is_watched, style};
use crate::base::sync::Mutex;
use crate::schedule::Observer;

/// The bars, on standard error.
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
        self.bars.lock().insert(task, bar);
    }

    fn advanced(&self, task: usize, done: usize, total: usize) {
        let Some(bar) = self.bars.lock().get(&task).cloned() else { return };
        if bar.length() != Some(total as u64) {
            bar.set_length(total as u64);
            bar.set_style(self.counting.clone());
        }
        bar.set_position(done as u64);
    }

    fn finished(&self, task: usize) {
        let Some(bar) = self.bars.lock().remove(&task) else { return };
        bar.finish_and_clear();
        self.screen.remove(&bar);
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        _ = self.screen.clear();
    }
}
