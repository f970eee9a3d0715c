//! The progress bar, on the last line of a terminal.

use std::time::{Duration, Instant};

use console::Term;

const SHOW_AFTER: Duration = Duration::from_secs(1);
const REDRAW_AFTER: Duration = Duration::from_millis(50);
const CELLS: usize = 40;

pub struct Bar {
    terminal: Term,
    began: Instant,
    /// How long after `began` it may be drawn next.
    due: Duration,
    /// What is on the screen.
    shown: Option<String>,
}

impl Bar {
    /// Gives nothing unless standard error is a terminal that can erase a line.
    pub fn new() -> Option<Self> {
        let terminal = Term::stderr();
        let is_able = terminal.is_term() && !console::is_dumb();
        is_able.then(|| Self { terminal, began: Instant::now(), due: SHOW_AFTER, shown: None })
    }

    pub fn update(&mut self, done: usize, total: usize) {
        let elapsed = self.began.elapsed();
        if elapsed >= self.due {
            self.due = elapsed + REDRAW_AFTER;
            let (_, columns) = self.terminal.size();
            self.erase();
            self.draw(line(elapsed, done, total, columns.into()));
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
        let _ = self.terminal.write_str(&line);
        self.shown = Some(line);
    }

    fn erase(&mut self) -> Option<String> {
        self.shown.take().inspect(|_| _ = self.terminal.clear_line())
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.erase();
    }
}

/// It is exactly as wide as the terminal: it does not wrap, and what a step prints starts on the next line.
fn line(elapsed: Duration, done: usize, total: usize, columns: usize) -> String {
    let (seconds, filled) = (elapsed.as_secs(), CELLS * done / total.max(1));
    let clock = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let text = format!("{clock} [{:CELLS$.CELLS$}] {done}/{total} scenarios", "=".repeat(filled) + ">");
    format!("{text:columns$.columns$}")
}

#[test]
fn a_line_fills_the_terminal_and_no_more() {
    let shown = |done, columns| line(Duration::from_secs(3725), done, 4, columns);
    assert_eq!(shown(1, 67), "01:02:05 [==========>                             ] 1/4 scenarios  ");
    assert_eq!(shown(4, 65), "01:02:05 [========================================] 4/4 scenarios");
    assert_eq!(shown(0, 12), "01:02:05 [> ");
}
