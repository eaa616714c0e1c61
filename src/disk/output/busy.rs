//! Waits for files that another program has open.
//!
//! Windows will not replace or remove such a file, nor rename the folder that holds it. A virus
//! scanner or an indexer opens each new file and soon lets go. A PDF viewer does not.

use std::time::Duration;
use std::{io, thread};

const PAUSE: Duration = Duration::from_millis(20);

/// How many pauses one commit may take, however many files are held.
const PAUSES: u32 = 100;

/// Counts the pauses that have been taken.
#[derive(Default)]
pub struct Patience(u32);

impl Patience {
    /// Repeats `attempt` while its file is held, until the pauses are used up.
    pub fn retry(&mut self, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
        loop {
            match attempt() {
                Err(error) if may_be_open(&error) && self.0 < PAUSES => {
                    self.0 += 1;
                    thread::sleep(PAUSE);
                }
                outcome => return outcome,
            }
        }
    }
}

/// Whether this is one of the errors that Windows gives for a file that is open elsewhere.
pub fn may_be_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const USER_MAPPED_FILE: i32 = 1224;

    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION | USER_MAPPED_FILE)
        )
}
