//! Keeps listening while a program runs, and cancels it when there is a reason to.

use std::path::Path;

use cwt_results::saved::watch::CANCEL;
use signal_hook::consts::SIGINT;

use super::agenda::{Agenda, Job};
use super::board::Board;
use super::inputs::{Input, Inputs, Key};
use super::view::View;
use crate::targets::Signals;

/// As a shell reports Ctrl-C.
const INTERRUPTED: u8 = 130;

pub struct Supervisor {
    pub inputs: Inputs,
    pub agenda: Agenda,
    pub board: Board,
    pub view: View,
    /// The exit status, once the user has asked to quit.
    pub exit: Option<u8>,
}

impl Supervisor {
    pub fn new(view: View) -> anyhow::Result<Self> {
        Ok(Self { inputs: Inputs::open()?, agenda: Agenda::new(), board: Board::new(), view, exit: None })
    }

    /// Waits until something has happened.
    pub fn idle(&mut self) -> anyhow::Result<()> {
        let input = self.inputs.wait()?;
        self.enter(input, None);
        Ok(())
    }

    /// Looks at the features now, and does not wait for the events of what a job has written.
    pub fn catch_up(&mut self) -> anyhow::Result<()> {
        let features = self.board.values().flat_map(|results| results.features.keys()).cloned().collect();
        let saved = self.inputs.saves.look_at(&features)?;
        self.enter(Input::Saved(saved), None);
        Ok(())
    }

    /// Does a part of a job on another thread, and also tells whether that has been cancelled.
    /// `work` must pass the signals on to its program. `folder` is that program's, if it is a target.
    pub fn supervise<T: Send>(
        &mut self,
        job: &Job,
        folder: Option<&Path>,
        work: impl FnOnce(&Signals) -> T + Send,
    ) -> anyhow::Result<(T, bool)> {
        let signals = &Signals::default();
        let done_guard = self.inputs.done_guard();
        let interrupt = |signal| {
            signals.raise(signal);
            if let Some(folder) = folder.filter(|_| cfg!(windows)) {
                let _ = std::fs::write(folder.join(CANCEL), "");
            }
        };
        std::thread::scope(|scope| {
            let worker = scope.spawn(move || (work(signals), drop(done_guard)).0);
            loop {
                let input = self.inputs.wait().inspect_err(|_| interrupt(SIGINT))?;
                let was_quitting = self.exit.is_some();
                match input {
                    Input::Done => break,
                    // A second Ctrl-C makes a run skip its clean-up, so only the user's own second one is passed on.
                    Input::Signal(SIGINT) if signals.has_come() && !was_quitting => self.exit = Some(INTERRUPTED),
                    Input::Signal(signal) => {
                        self.exit = Some(INTERRUPTED);
                        signals.raise(signal);
                    }
                    other => {
                        if self.enter(other, Some(job)) && !signals.has_come() {
                            interrupt(SIGINT);
                            self.view.note("Cancelling…");
                        }
                    }
                }
                if self.exit.is_some() && !was_quitting {
                    self.view.note("Quitting after the clean-up. Press Ctrl-C to leave it out.");
                }
            }
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            Ok((result, signals.has_come()))
        })
    }

    /// Tells whether the input cancels the job in progress.
    fn enter(&mut self, input: Input, doing: Option<&Job>) -> bool {
        match input {
            Input::Saved(files) => {
                let mut cancels = false;
                for file in files {
                    let is_run = self.may_be_run(&file);
                    cancels |= self.agenda.enter_save(file, doing, is_run);
                }
                cancels
            }
            Input::Key(key) => {
                self.exit = self.exit.or((key == Key::Quit).then_some(0));
                self.agenda.enter_key(key, doing)
            }
            Input::Signal(_) => {
                self.exit = Some(INTERRUPTED);
                true
            }
            Input::Done => false,
        }
    }

    /// Until a target has answered, its features are not known. Then those that were there before it started count.
    fn may_be_run(&self, file: &Path) -> bool {
        let is_unknown = self.board.values().any(|results| !results.has_run);
        self.board.values().any(|results| results.has(file)) || (is_unknown && self.inputs.saves.is_old(file))
    }
}
