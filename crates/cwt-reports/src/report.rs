//! What every output of a run is.

use std::io::{self, Write};

use cwt_plan::Plan;

use crate::event::RunEvent;
use crate::summary::Summary;

/// Where a report is written.
pub type Output = io::BufWriter<Box<dyn Write + Send>>;

/// A function of a plan, a stream of events and a summary.
pub trait Report: Send {
    /// Takes the next event.
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()>;

    /// Takes the next events. A report may render those on several cores.
    fn handle_all(&mut self, plan: &Plan, events: &[RunEvent], out: &mut Output) -> io::Result<()> {
        events.iter().try_for_each(|event| self.handle(plan, event, out))
    }

    /// Writes what follows the last event. A report file is completed again if the verdict changes after that.
    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()>;

    /// No event is waiting, so what is held back should be shown.
    fn pause(&mut self, out: &mut Output) -> io::Result<()> {
        out.flush()
    }

    /// Whether it takes [`RunEvent::Finished`] in the plan's order, and not as the scenarios end.
    fn is_in_plan_order(&self) -> bool {
        true
    }
}
