//! Writes the reports of a merged run.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use cwt_project::options::ReportKind;
use cwt_results::merge::Merged;

use crate::event::RunEvent;
use crate::kinds::report_of;
use crate::problem_text;
use crate::report::Report;
use crate::summary::Summary;

pub struct Replay<'a>(pub &'a Merged);

impl std::ops::Deref for Replay<'_> {
    type Target = Merged;

    fn deref(&self) -> &Merged {
        self.0
    }
}

impl Replay<'_> {
    fn events(&self) -> impl Iterator<Item = RunEvent> {
        let run_hooks = |is_after| {
            let chosen = self.run_hooks.iter().filter(move |it| it.is_after_scenarios == is_after);
            chosen.map(|it| RunEvent::RunHooks { suite: it.suite, hooks: it.hooks.clone() })
        };
        let finished = |(position, attempts)| RunEvent::Finished { position, attempts: Arc::clone(attempts) };
        ([RunEvent::Began].into_iter())
            .chain(run_hooks(false))
            .chain(self.has_started.then_some(RunEvent::Planned))
            .chain(self.attempts.iter().enumerate().filter(|_| !self.plan.is_broken).map(finished))
            .chain(run_hooks(true))
    }

    fn summary(&self) -> Summary {
        let errors = self.owners.errors.iter().map(|(error, package)| (problem_text::render(error, false), package));
        let mut owners = BTreeMap::new();
        for (text, package) in errors.chain(self.owners.faults.iter().map(|(text, package)| (text.clone(), package))) {
            // What several packages say is none's own.
            let owner = owners.entry(text).or_insert_with(|| package.as_str());
            *owner = if *owner == package.as_str() { package } else { "" };
        }
        let mut summary = Summary::of(&self.ledger, &self.plan, self.duration);
        for fault in summary.faults.iter_mut().filter(|fault| fault.package.is_none()) {
            fault.package = owners.get(&fault.text).map(|package| (*package).to_owned());
        }
        summary
    }

    pub(crate) fn replay(&self, mut report: Box<dyn Report>, stream: Box<dyn Write + Send>) -> io::Result<()> {
        let out = &mut BufWriter::new(stream);
        self.events().try_for_each(|event| report.handle(&self.plan, &event, out))?;
        report.complete(&self.summary(), out)?;
        out.flush()
    }

    /// A file is replaced whole, or not at all.
    pub fn write_report(&self, kind: ReportKind, path: &Path) -> io::Result<()> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return self.replay(report_of(kind), Box::new(File::create(&path)?));
        }
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        cwt_os::whole_file::write_with(&path, &mut |file| self.replay(report_of(kind), Box::new(file.try_clone()?)))
    }
}
