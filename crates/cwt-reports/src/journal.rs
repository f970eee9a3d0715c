//! Writes a run's events to its journal.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;

use cwt_plan::Plan;
use cwt_results::saved::journal::Record;
use cwt_results::saved::{Definitions, SavedPlan};

use crate::event::RunEvent;
use crate::report::{Output, Report};
use crate::summary::Summary;

pub struct Journal;

fn write_plan(plan: &Plan, out: &mut Output) -> io::Result<()> {
    let of_problems = plan.problems.iter().filter_map(|problem| Some(&problem.place.as_ref()?.0));
    let mut written = BTreeSet::new();
    for source in plan.files.iter().map(|file| &file.source).chain(of_problems) {
        if written.insert(&source.path) {
            Record::Source { path: Cow::Borrowed(&source.path), text: source.saved() }.write(out)?;
        }
    }
    plan.suites.iter().try_for_each(|suite| Record::Definitions(Definitions::of(&suite.table)).write(out))?;
    Record::Plan(SavedPlan::of(plan)).write(out)
}

impl Report for Journal {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        match event {
            RunEvent::Began => write_plan(plan, out),
            RunEvent::Planned => Record::Started.write(out),
            RunEvent::RunHooks { suite, hooks } => {
                Record::RunHooks { suite: *suite, hooks: Cow::Borrowed(hooks) }.write(out)
            }
            RunEvent::Finished { position, attempts } => {
                Record::Finished { position: *position, attempts: Cow::Borrowed(attempts) }.write(out)
            }
            _ => Ok(()),
        }
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        Record::Ending(summary.saved()).write(out)
    }

    fn is_in_plan_order(&self) -> bool {
        false
    }
}
