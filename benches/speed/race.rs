//! Times commands that take turns, so that a busy moment slows all of them alike.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// How many runs count. One more goes before them, to compile and to warm the disk's cache.
const RUNS: usize = 5;

/// GNU time, which reports peak memory.
const METER: &str = "/usr/bin/time";

pub struct Race<'a> {
    title: String,
    entrants: Vec<Entrant<'a>>,
}

struct Entrant<'a> {
    name: &'a str,
    command: Command,
    /// Runs before each turn, and is not timed.
    prepare: Box<dyn Fn() + 'a>,
    times: Vec<Duration>,
}

impl<'a> Race<'a> {
    pub fn new(title: String) -> Self {
        Self { title, entrants: Vec::new() }
    }

    /// Adds a command, if its program is installed. The others are compared with the first.
    pub fn enter(&mut self, name: &'a str, command: Command, prepare: impl Fn() + 'a) {
        if Command::new(command.get_program()).arg("--help").output().is_ok() {
            self.entrants.push(Entrant {
                name,
                command,
                prepare: Box::new(prepare),
                times: vec![],
            });
        }
    }

    /// Prints each command's median time, its ratio to the first one's, and its peak memory.
    pub fn run(mut self) {
        println!("\n{}", self.title);
        for _ in 0..=RUNS {
            self.entrants.iter_mut().for_each(Entrant::take_turn);
        }
        let base = median(&self.entrants[0].times);
        for entrant in &self.entrants {
            let time = median(&entrant.times);
            let memory = entrant.megabytes().map(|peak| format!("{peak:6} MB")).unwrap_or_default();
            println!("{} {:7.2}x {memory}", row(entrant.name, time), time.div_duration_f64(base));
        }
    }
}

impl Entrant<'_> {
    fn take_turn(&mut self) {
        (self.prepare)();
        // Otherwise a turn pays for flushing what the last one wrote.
        _ = Command::new("sync").status();
        let start = Instant::now();
        let output = self.command.stdout(Stdio::null()).output().unwrap();
        self.times.push(start.elapsed());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Takes one more turn under the meter, if there is one.
    fn megabytes(&self) -> Option<u64> {
        (self.prepare)();
        let reading = NamedTempFile::new().ok()?;
        let mut meter = Command::new(METER);
        meter.args(["-f", "%M", "-o"]).arg(reading.path());
        meter.arg(self.command.get_program()).args(self.command.get_args()).output().ok()?;
        Some(fs::read_to_string(&reading).ok()?.trim().parse::<u64>().ok()? >> 10)
    }
}

/// Prints the median time of something that is not a command.
pub fn print_median(name: &str, mut work: impl FnMut()) {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let times: Vec<_> = (0..=RUNS).map(timed).collect();
    println!("{}", row(name, median(&times)));
}

fn median(times: &[Duration]) -> Duration {
    let mut counted = times[1..].to_vec();
    counted.sort_unstable();
    counted[counted.len() / 2]
}

fn row(name: &str, time: Duration) -> String {
    format!("  {name:16} {:7.3} s", time.as_secs_f64())
}
