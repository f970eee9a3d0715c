//! What the tool prints of a merged run.

use std::io::{self, BufWriter, IsTerminal};
use std::sync::Arc;

use cwt_plan::Plan;
use cwt_project::options::{Options, ReportKind};
use cwt_project::workspace::Workspace;

use crate::console::{Console, Rerun};
use crate::event::RunEvent;
use crate::kinds::report_of;
use crate::report::{Output, Report};
use crate::summary::Summary;

/// A report of which only the ending is shown.
struct OnlyEnding(Console);

fn nowhere() -> Output {
    BufWriter::with_capacity(0, Box::new(io::sink()))
}

impl Report for OnlyEnding {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, _: &mut Output) -> io::Result<()> {
        self.0.handle(plan, event, &mut nowhere())
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        self.0.pause(&mut nowhere())?;
        self.0.complete(summary, out)
    }
}

impl crate::replay::Replay<'_> {
    pub fn print_report(&self, kind: ReportKind) -> io::Result<()> {
        self.replay(report_of(kind), Box::new(io::stdout()))
    }

    /// Prints what the console ends with. `command` would run it all again, or is empty.
    pub fn print_summary(&self, options: &Options, command: &str, is_on_stderr: bool) -> io::Result<()> {
        let (is_terminal, stream): (_, Box<dyn io::Write + Send>) = match is_on_stderr {
            true => (io::stderr().is_terminal(), Box::new(io::stderr())),
            false => (io::stdout().is_terminal(), Box::new(io::stdout())),
        };
        let rerun = Rerun::new(options, Arc::new(Workspace::of_current_folder())).starting_with(command);
        let console = Console::new(options, rerun, is_terminal);
        self.replay(Box::new(OnlyEnding(console)), stream)
    }
}
