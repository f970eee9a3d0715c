//! Tells the reports of a process that starts no run, after an error or as nextest's listing, so that none of them stays green.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::{Plan, PlannedSuite};
use cwt_project::options::ReportKind;
use cwt_project::start::Start;
use cwt_project::workspace::{Workspace, program_name};
use cwt_results::ledger::{Fault, Ledger};
use cwt_results::saved::journal::{self, Heading};

use crate::diagnostics::print_notes;
use crate::event::RunEvent;
use crate::journal::Journal;
use crate::kinds::report_of;
use crate::report::Report;
use crate::report_path::ReportPath;
use crate::shared::{Owner, SharedReport};
use crate::summary::Summary;

/// A run that has errors and no scenarios.
pub struct Refusal<'a> {
    /// Why it cannot start.
    pub problems: &'a [Diagnostic],
    /// The package that it is in.
    pub workspace: &'a Workspace,
    /// How it was started.
    pub start: &'a Start,
    /// The reports that it was to write, as far as they are known.
    pub reports: &'a [(ReportKind, String)],
    /// The real paths of the features, as far as they are known.
    pub features: &'a [PathBuf],
    /// Whether the process was not asked to run anything, as with `--list`.
    pub is_no_run: bool,
}

impl Refusal<'_> {
    /// Makes it this run's part of each report file. A report that will not take it is noted on stderr.
    pub fn enter(&self) {
        self.enter_as(None);
    }

    /// `owner` is the run's, if it has joined some of its reports already.
    pub(crate) fn enter_as(&self, owner: Option<Arc<Owner>>) {
        // nextest runs nothing if a listing fails. Nobody expects a report of any other.
        let is_expected = !self.is_no_run || matches!(self.start, Start::NextestListing { .. });
        let entered = match self.start {
            Start::Nested => Ok(()),
            Start::Tool(handover) => self.tell_tool(&handover.folder),
            _ if is_expected && !self.reports.is_empty() => self.tell_files(&self.empty_run(), owner),
            _ => Ok(()),
        };
        if let Err(error) = entered {
            print_notes(&[format!("the reports may not show this error: {error}")]);
        }
    }

    /// Enters a listing that has no error. The first scenario that nextest starts replaces the report.
    pub(crate) fn enter_listed(&self, listed: &Plan) {
        let mut run = self.empty_run();
        run.plan.whole = listed.whole.clone();
        run.plan.is_meant_to_skip = true;
        if listed.tests.iter().any(|test| !test.is_ignored) {
            // A merge judges a gap anew, since another partition may have run these scenarios.
            run.ledger.faults.push(Fault::Gap("nextest has listed scenarios, and has started none".to_owned()));
        }
        if let Err(error) = self.tell_files(&run, None) {
            print_notes(&[format!("the reports may still show an earlier run: {error}")]);
        }
    }

    fn tell_tool(&self, folder: &Path) -> io::Result<()> {
        let (package, _) = self.workspace.package_and_folder();
        let heading = Heading {
            name: format!("{package}::{}", program_name()),
            package,
            reports: self.reports.iter().map(|(kind, file)| (*kind, file.into())).collect(),
            ..Heading::default()
        };
        self.empty_run().tell(&mut Journal, Box::new(journal::create(folder, heading)?))
    }

    fn tell_files(&self, run: &EmptyRun, owner: Option<Arc<Owner>>) -> io::Result<()> {
        let root = &self.workspace.root;
        let (package, _) = self.workspace.package_and_folder();
        let owner = owner.unwrap_or_else(|| Owner::of_next_run(self.start, package, root, self.features).into());
        let mut told = Vec::new();
        let mut result = Ok(());
        for (kind, name) in self.reports.iter().filter(|(_, name)| name != "-") {
            // The path may be the very thing that is refused.
            let Ok(ReportPath::File(path)) = ReportPath::resolve(name, root, self.features) else { continue };
            if told.contains(&path) {
                continue;
            }
            let shared = SharedReport::join(*kind, &path, &owner);
            let shared = shared.and_then(|mut report| run.tell(&mut report, Box::new(io::sink())));
            // With no room for the parts, the file can still show this error alone.
            let alone = |_| run.tell(&mut *report_of(*kind), Box::new(File::create(&path)?));
            result = result.and(shared.or_else(alone));
            told.push(path);
        }
        result
    }

    /// A plan with no scenarios, and its ledger.
    fn empty_run(&self) -> EmptyRun {
        let (package, _) = self.workspace.package_and_folder();
        let plan = Plan {
            started: UNIX_EPOCH.elapsed().unwrap_or_default(),
            suites: vec![PlannedSuite { package, ..PlannedSuite::default() }],
            problems: self.problems.to_vec(),
            is_broken: !self.problems.is_empty(),
            ..Plan::default()
        };
        EmptyRun { ledger: Ledger::new(0, plan.problems.clone()), plan }
    }
}

struct EmptyRun {
    plan: Plan,
    ledger: Ledger,
}

impl EmptyRun {
    fn tell(&self, report: &mut dyn Report, out: Box<dyn Write + Send>) -> io::Result<()> {
        let out = &mut BufWriter::new(out);
        report.handle(&self.plan, &RunEvent::Began, out)?;
        report.complete(&Summary::of(&self.ledger, &self.plan, Duration::ZERO), out)?;
        out.flush()
    }
}
