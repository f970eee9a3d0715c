//! Every output of a run. Each is a `Report`: a function of a plan and a stream of owned events.

#![expect(
    missing_docs,
    reason = "items are public for cwt's other crates, and have a comment where the name is not enough"
)]

pub mod catalogue;

mod causes;
mod console;
mod describe;
mod destination;
mod diagnostics;
mod event;
pub mod excerpt;
mod github;
mod html;
mod identity;
mod journal;
mod json;
mod junit;
mod lane;
mod libtest;
mod message;
mod opening;
mod problem_text;
mod refusal;
pub mod replay;
mod shared;
mod spool;
mod summary;
mod timestamp;
mod undefined;
mod usage;
mod xml;

use std::io::{self, Write};

pub use self::console::{Palette, Renderer, print_refusal};
pub use self::destination::Destination;
pub use self::diagnostics::{print_notes, print_problems};
use self::event::Tried;
pub use self::event::{Notice, RunEvent};
pub use self::github::Annotations;
pub use self::lane::{Feed, News, Reports};
pub use self::libtest::listing;
pub use self::message::{fields, notes};
pub use self::opening::{Subject, open, refuse_run};
pub use self::refusal::Refusal;
pub use self::summary::Summary;
pub use self::undefined::UndefinedSteps;
use cwt_plan::Plan;

/// Where a report is written.
type Output = io::BufWriter<Box<dyn Write + Send>>;

trait Report: Send {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()>;

    /// Writes what follows the last event. In a file this may be cut off again, to make room for
    /// another ending or for the events of a later run, so it must change nothing in the report.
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
