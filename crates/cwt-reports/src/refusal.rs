//! Tells the command's reports of a process that could not start its run, so that none of them stays green.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_project::options::ReportKind;
use cwt_project::workspace::invocation::Invocation;
use cwt_project::workspace::{Workspace, program_name};

use crate::shared::Share;
use cwt_project::features::is_feature_name;
use cwt_results::saved::journal::{self, Entry, Heading};
use cwt_results::saved::{SavedEnding, SavedProblem};

pub struct Refusal<'a> {
    pub problems: &'a [Diagnostic],
    pub workspace: &'a Workspace,
    /// As far as they are known.
    pub reports: &'a [(ReportKind, String)],
    /// The real paths of the features, as far as they are known.
    pub features: &'a [PathBuf],
    /// Whether the process was not asked to run anything, as with `--list`.
    pub is_no_run: bool,
}

impl Refusal<'_> {
    pub fn enter(&self) {
        if let Err(error) = self.try_to_enter() {
            crate::print_notes(&[format!("the reports may not show this error: {error}")]);
        }
    }

    fn try_to_enter(&self) -> io::Result<()> {
        if let Some(folder) = cwt_project::start::Start::detect(&[]).handover().map(|it| it.folder.clone()) {
            let reports: Vec<_> = self.reports.iter().map(|(kind, file)| (*kind, file.into())).collect();
            return self.write(journal::create(&folder, self.heading(reports))?);
        }
        let invocation = if self.is_no_run { Invocation::of_listing() } else { Invocation::of_this_process() };
        let Some(invocation) = invocation else { return Ok(()) };
        let files = self.reports.iter().filter_map(|(kind, name)| Some((*kind, self.usable_file(name)?)));
        let (share, journal) = Share::join(&invocation, self.heading(files.collect::<Vec<_>>()))?;
        self.write(journal)?;
        share.leave()
    }

    /// The real path of a report, if it is a plain file that may be written. It may be the very thing that is refused.
    fn usable_file(&self, name: &str) -> Option<PathBuf> {
        let path = self.workspace.root.join(name);
        let is_feature = |path: &Path| is_feature_name(&path.to_string_lossy());
        if name == "-" || is_feature(&path) || (path.symlink_metadata().is_ok() && !path.is_file()) {
            return None;
        }
        std::fs::create_dir_all(path.parent()?).ok()?;
        File::options().append(true).create(true).open(&path).ok()?;
        path.canonicalize().ok().filter(|real| !is_feature(real) && !self.features.contains(real))
    }

    fn heading(&self, reports: Vec<(ReportKind, PathBuf)>) -> Heading {
        let (package, _) = self.workspace.package_and_folder();
        let name = format!("{package}::{}", program_name());
        Heading { name, package, process: std::process::id(), reports, is_refusal: true, ..Heading::default() }
    }

    fn write(&self, mut journal: File) -> io::Result<()> {
        let mut written = BTreeSet::new();
        for (source, _) in self.problems.iter().filter_map(|problem| problem.place.as_ref()) {
            if written.insert(&source.path) {
                Entry::Source { path: Cow::Borrowed(&source.path), text: Cow::Borrowed(&source.text) }
                    .write(&mut journal)?;
            }
        }
        let ended = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        let ending = SavedEnding { ended, problems: SavedProblem::all(self.problems), ..SavedEnding::default() };
        Entry::Ending(ending).write(&mut journal)
    }
}
