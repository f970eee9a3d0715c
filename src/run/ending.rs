//! Completes the reports so that each shows the run's final verdict.
//!
//! The verdict can still change here: a report may turn out to be unwritable, and a signal may
//! come. So files, whose endings can be written again, are brought up to date after each change,
//! and streams, which have one chance, come last.

use std::time::Duration;

use cwt_os::background::Background;
use cwt_plan::Plan;
use cwt_reports::{Destination, Reports, Summary};
use cwt_results::ledger::Ledger;

use super::termination::{self, unless_signalled};

/// How long a stream's reader may keep a run waiting that has been told to end.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn complete_reports(reports: Reports, ledger: &mut Ledger, plan: &Plan, duration: Duration) {
    let Reports { files, streams, stdout } = reports;
    let files = files.map_or_else(Vec::new, |writer| writer.close().recv().expect("a writer does not panic"));
    let mut ending = Ending { ledger, plan, duration, files, shown: None };
    ending.update_files();
    let thread = streams.thread.clone();
    match unless_signalled(PATIENCE, &streams.close()) {
        Some(streams) => ending.complete_streams(streams, &thread),
        None => ending.ledger.enter_signal(),
    }
    ending.update_files();
    drop(stdout);
}

struct Ending<'a> {
    ledger: &'a mut Ledger,
    plan: &'a Plan,
    duration: Duration,
    files: Vec<Destination>,
    /// How many faults and problems the files show. The ledger only ever gains them.
    shown: Option<(usize, usize, bool)>,
}

impl Ending<'_> {
    fn summary(&self) -> Summary {
        Summary::of(self.ledger, self.plan, self.duration)
    }

    fn update_files(&mut self) {
        while !self.files.is_empty() {
            let state = (self.ledger.faults.len(), self.ledger.problems.len(), self.ledger.is_output_closed);
            if self.shown.replace(state) == Some(state) {
                return;
            }
            let summary = self.summary();
            self.files.retain_mut(|file| {
                file.complete(&summary);
                file.enter_failure(self.ledger)
            });
        }
    }

    fn complete_streams(&mut self, mut streams: Vec<Destination>, thread: &Background) {
        streams.retain_mut(|stream| stream.enter_failure(self.ledger));
        // This is the last moment at which a signal counts, since a stream cannot take back what it says next.
        if termination::is_signalled() {
            self.ledger.enter_signal();
        }
        for mut stream in streams {
            self.update_files();
            let summary = self.summary();
            let completed = thread.run(move || {
                stream.complete(&summary);
                stream
            });
            match unless_signalled(PATIENCE, &completed) {
                Some(mut stream) => _ = stream.enter_failure(self.ledger),
                None => return self.ledger.enter_signal(),
            }
        }
    }
}
