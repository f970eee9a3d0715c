//! What each kind of report must provide.

use std::io::{self, Write};

use cwt_plan::Plan;
use cwt_results::record::Attempt;

use super::contents::Contents;
use super::ending::Ending;
use super::part::{Context, PartWriter};
use super::text::Storage;
use crate::event::{RunEvent, Tried};
use crate::summary::Summary;

/// Renders one run's part of a report, and writes the end of the whole.
pub trait Format: Send {
    /// At [`RunEvent::Began`].
    fn begin(&mut self, _plan: &Plan, _part: &mut PartWriter<'_>) -> io::Result<()> {
        Ok(())
    }

    /// At [`RunEvent::RunHooks`].
    fn run_hooks(
        &mut self,
        _plan: &Plan,
        _suite: usize,
        _hooks: &Attempt,
        _part: &mut PartWriter<'_>,
    ) -> io::Result<()> {
        Ok(())
    }

    /// At [`RunEvent::Planned`].
    fn planned(&mut self, _plan: &Plan, _part: &mut PartWriter<'_>) -> io::Result<()> {
        Ok(())
    }

    /// Takes the next scenarios that have finished. They come together, so that they can be rendered on several cores.
    fn scenarios(&mut self, plan: &Plan, all: &[Tried<'_>], part: &mut PartWriter<'_>) -> io::Result<()>;

    /// Renders what has waited for the last event.
    fn finish(&mut self, _part: &mut PartWriter<'_>) -> io::Result<()> {
        Ok(())
    }

    /// Fills in what only this format shows of a run's ending.
    fn add_to_ending(&self, _ending: &mut Ending, _summary: &Summary) {}

    /// Writes all that follows the body.
    fn write_end(&self, report: &Assembled<'_>, out: &mut dyn Write) -> io::Result<()>;

    /// Whether programs follow its file while that grows.
    fn is_followed(&self) -> bool {
        false
    }
}

impl dyn Format + '_ {
    pub fn render(&mut self, plan: &Plan, events: &[RunEvent], part: &mut PartWriter<'_>) -> io::Result<()> {
        let mut finished = Vec::new();
        for event in events {
            match event {
                RunEvent::Began => self.begin(plan, part)?,
                RunEvent::Planned => self.planned(plan, part)?,
                RunEvent::RunHooks { suite, hooks } => {
                    self.scenarios(plan, &std::mem::take(&mut finished), part)?;
                    self.run_hooks(plan, *suite, hooks, part)?;
                }
                _ => finished.extend(event.tried(plan)),
            }
        }
        self.scenarios(plan, &finished, part)
    }
}

/// All that a report is written from.
pub struct Assembled<'a> {
    pub contents: &'a Contents,
    pub ending: &'a Ending,
    pub storage: &'a dyn Storage,
    pub context: &'a Context,
    /// It has none until one of its runs has finished.
    pub has_body: bool,
    /// Whether no other run is adding to the report, so that `contents` has all that belongs to it.
    pub is_alone: bool,
}
