//! The progress bar, on the last line of a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use cwt_os::platform;

const SHOW_AFTER: Duration = Duration::from_secs(1);
const REDRAW_AFTER: Duration = Duration::from_millis(50);
const CELLS: usize = 40;

const ERASE_LINE: &str = "\r\x1b[2K";
const STOP_WRAPPING: &str = "\x1b[?7l";
const RESUME_WRAPPING: &str = "\x1b[?7h";
const TO_LAST_COLUMN: &str = "\x1b[9999C";

pub struct Bar {
    began: Instant,
    /// How long after `began` it may be drawn next.
    due: Duration,
    /// What is on the screen.
    shown: Option<String>,
}

impl Bar {
    /// `None` means that standard error is no terminal that can erase a line.
    pub fn new() -> Option<Self> {
        let is_able = io::stderr().is_terminal() && platform::terminal_takes_escapes();
        is_able.then(|| Self { began: Instant::now(), due: SHOW_AFTER, shown: None })
    }

    pub fn update(&mut self, done: usize, total: usize, unit: &str) {
        let elapsed = self.began.elapsed();
        if elapsed >= self.due {
            self.due = elapsed + REDRAW_AFTER;
            self.erase();
            self.draw(line(elapsed, done, total, unit));
        }
    }

    /// Runs `write` with the bar off the screen, so that what it writes ends up above the bar.
    pub fn above<T>(&mut self, write: impl FnOnce() -> T) -> T {
        let shown = self.erase();
        let result = write();
        shown.into_iter().for_each(|line| self.draw(line));
        result
    }

    fn draw(&mut self, line: String) {
        // The line stays one row however narrow the terminal is. The space fills that row, so what a step prints starts on the next.
        send(&format!("{STOP_WRAPPING}{line}{RESUME_WRAPPING}{TO_LAST_COLUMN} "));
        self.shown = Some(line);
    }

    fn erase(&mut self) -> Option<String> {
        self.shown.take().inspect(|_| send(ERASE_LINE))
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.erase();
    }
}

/// It is one write, so a process that is killed never leaves the terminal with wrapping off. Except on Windows, a step
/// that is blocked with the stream locked cannot hold it up.
fn send(text: &str) {
    let _ = platform::unlocked(io::stderr()).write_all(text.as_bytes());
}

fn line(elapsed: Duration, done: usize, total: usize, unit: &str) -> String {
    let seconds = elapsed.as_secs();
    let filled = CELLS * done / total.max(1);
    let clock = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    format!("{clock} [{:CELLS$.CELLS$}] {done}/{total} {unit}", "=".repeat(filled) + ">")
}

#[test]
fn a_line_has_the_time_and_the_share_that_is_done() {
    let shown = |done| line(Duration::from_secs(3725), done, 4, "scenarios");
    assert_eq!(shown(1), "01:02:05 [==========>                             ] 1/4 scenarios");
    assert_eq!(shown(4), "01:02:05 [========================================] 4/4 scenarios");
}
