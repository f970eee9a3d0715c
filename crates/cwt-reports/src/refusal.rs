//! Tells the reports of a process that could not start its run, so that none of them stays green.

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
use cwt_results::ledger::Ledger;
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
            _ if is_expected && !self.reports.is_empty() => self.tell_files(owner),
            _ => Ok(()),
        };
        if let Err(error) = entered {
            print_notes(&[format!("the reports may not show this error: {error}")]);
        }
    }

    fn tell_tool(&self, folder: &Path) -> io::Result<()> {
        let (package, _) = self.workspace.package_and_folder();
        let heading = Heading {
            name: format!("{package}::{}", program_name()),
            package: package.clone(),
            reports: self.reports.iter().map(|(kind, file)| (*kind, file.into())).collect(),
            ..Heading::default()
        };
        self.tell(&mut Journal, &package, Box::new(journal::create(folder, heading)?))
    }

    fn tell_files(&self, owner: Option<Arc<Owner>>) -> io::Result<()> {
        let root = &self.workspace.root;
        let (package, _) = self.workspace.package_and_folder();
        let owner =
            owner.unwrap_or_else(|| Owner::of_next_run(self.start, package.clone(), root, self.features).into());
        let mut told = Vec::new();
        let mut result = Ok(());
        for (kind, name) in self.reports.iter().filter(|(_, name)| name != "-") {
            // The path may be the very thing that is refused.
            let Ok(ReportPath::File(path)) = ReportPath::resolve(name, root, self.features) else { continue };
            if told.contains(&path) {
                continue;
            }
            let shared = SharedReport::join(*kind, &path, &owner);
            let shared = shared.and_then(|mut report| self.tell(&mut report, &package, Box::new(io::sink())));
            // With no room for the parts, the file can still show this error alone.
            let alone = |_| self.tell(&mut *report_of(*kind), &package, Box::new(File::create(&path)?));
            result = result.and(shared.or_else(alone));
            told.push(path);
        }
        result
    }

    fn tell(&self, report: &mut dyn Report, package: &str, out: Box<dyn Write + Send>) -> io::Result<()> {
        let plan = Plan {
            started: UNIX_EPOCH.elapsed().unwrap_or_default(),
            suites: vec![PlannedSuite { package: package.to_owned(), ..PlannedSuite::default() }],
            problems: self.problems.to_vec(),
            is_broken: true,
            ..Plan::default()
        };
        let out = &mut BufWriter::new(out);
        report.handle(&plan, &RunEvent::Began, out)?;
        report.complete(&Summary::of(&Ledger::new(0, plan.problems.clone()), &plan, Duration::ZERO), out)?;
        out.flush()
    }
}
