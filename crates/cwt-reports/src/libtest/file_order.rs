//! Puts the events of `--format json` in an order that IntelliJ can follow.
//!
//! It shows a test's suite and file as nodes above it, and closes a node when a test starts outside it. It cannot open
//! a node again, and loses the tests that come later. So one file's events pass at once, and the others wait their turn.

use std::io::{self, Write};

use cwt_plan::Plan;

/// Files are known by their places in the plan.
#[derive(Default)]
pub struct FileOrder {
    files: Vec<FileState>,
    /// For each suite, how many of its files have tests and have not had their turn.
    files_to_come: Vec<usize>,
    /// The file that has had its turn last. It keeps it until its tests have finished.
    current: Option<usize>,
    /// The files that hold events, in the order of their first.
    waiting: Vec<usize>,
}

struct FileState {
    suite: usize,
    unfinished_tests: usize,
    held: String,
}

impl FileOrder {
    /// That of a run which has not started.
    pub fn new(plan: &Plan) -> Self {
        let state = |suite| FileState { suite, unfinished_tests: 0, held: String::new() };
        let mut files: Vec<_> = plan.files.iter().map(|file| state(file.suite)).collect();
        plan.tests.iter().for_each(|test| files[test.id.file].unfinished_tests += 1);
        let mut files_to_come = vec![0; plan.suites.len()];
        files.iter().filter(|file| file.unfinished_tests > 0).for_each(|file| files_to_come[file.suite] += 1);
        Self { files, files_to_come, current: None, waiting: Vec::new() }
    }

    /// Takes the next lines about one of the file's tests. They may be empty if it `has_finished`.
    pub fn add(&mut self, file: usize, lines: &str, has_finished: bool, out: &mut dyn Write) -> io::Result<()> {
        self.files[file].unfinished_tests -= usize::from(has_finished);
        if self.current == Some(file) {
            out.write_all(lines.as_bytes())?;
        } else {
            self.files[file].held += lines;
            if !self.waiting.contains(&file) {
                self.waiting.push(file);
            }
        }
        while let Some(place) = self.next_waiting() {
            let next = self.waiting.remove(place);
            self.current = Some(next);
            self.files_to_come[self.files[next].suite] -= 1;
            out.write_all(std::mem::take(&mut self.files[next].held).as_bytes())?;
        }
        Ok(())
    }

    /// The place in `waiting` of the file whose turn has come. A suite is left only when all its files have had theirs.
    fn next_waiting(&self) -> Option<usize> {
        let current = self.current.map(|file| &self.files[file]);
        if current.is_some_and(|file| file.unfinished_tests > 0) {
            return None;
        }
        let open_suite = current.map(|file| file.suite).filter(|suite| self.files_to_come[*suite] > 0);
        self.waiting.iter().position(|file| open_suite.is_none_or(|suite| self.files[*file].suite == suite))
    }

    /// Writes all that is held, in case the run has ended without the last word on some test.
    pub fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.waiting.drain(..).try_for_each(|file| out.write_all(self.files[file].held.as_bytes()))
    }
}
