//! What each kind of report must provide.

use std::io::{self, Write};

use cwt_plan::Plan;

use super::contents::Contents;
use super::ending::Ending;
use super::part::{Context, PartWriter};
use super::text::Storage;
use crate::event::RunEvent;
use crate::summary::Summary;

/// Renders one run's part of a report, and writes the end of the whole.
pub trait Format: Send {
    fn render(&mut self, plan: &Plan, event: &RunEvent, part: &mut PartWriter<'_>) -> io::Result<()>;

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
