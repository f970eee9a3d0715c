//! `--update`: writes the actual values of failed comparisons into the features, once all scenarios have ended.
//!
//! `findings` gathers what the scenarios have found, `decide` says which values are safe to write, `cwt_core::edit`
//! makes the new text, and `file` writes it.

mod decide;
pub mod file;
mod findings;
mod reason;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use cwt_core::edit::Editor;
use cwt_core::lock;
use cwt_plan::Plan;
use cwt_vm::Resolver;

use self::decide::Judge;
use self::findings::FileFindings;
pub use self::findings::Findings;
pub use self::reason::Reason;

/// The arguments that earlier runs of this process have compared, each as its file and its position among that file's
/// arguments. Two runners that want different values would otherwise undo each other's work.
static COMPARED_EARLIER: Mutex<BTreeSet<(PathBuf, usize)>> = Mutex::new(BTreeSet::new());

/// What a run has done about its failed comparisons.
#[derive(Debug, Default, Clone)]
pub struct Updates {
    /// Whether a comparison has failed in a run without `--update`.
    pub is_suggested: bool,
    /// The tables and doc strings that were rewritten.
    pub updated: Vec<Place>,
    /// Those that were not, and why.
    pub left: Vec<(Place, Reason)>,
}

/// A line of a feature file, as that file is after the update.
#[derive(Debug, Clone)]
pub struct Place {
    /// As the reports show it.
    pub path: Arc<str>,
    /// From 1.
    pub line: u32,
}

/// Writes what is safe to write. `is_run_sound` says that nothing has failed outside the scenarios.
pub(crate) fn carry_out(findings: Findings, plan: &Plan, paths: &[PathBuf], is_run_sound: bool) -> Updates {
    let mut updates = Updates::default();
    let resolvers: Vec<_> = plan.suites.iter().map(|suite| Resolver::new(Arc::clone(&suite.table))).collect();
    let mut copies: BTreeMap<&PathBuf, Vec<usize>> = BTreeMap::new();
    paths.iter().enumerate().for_each(|(number, path)| copies.entry(path).or_default().push(number));
    for (number, findings) in &findings.by_file(|file| copies[&paths[file]][0]) {
        let path = &paths[*number];
        let file = FileUpdate { plan, copies: &copies[path], path, findings, is_run_sound };
        file.carry_out(&resolvers, &mut updates);
    }
    updates
}

struct FileUpdate<'a> {
    plan: &'a Plan,
    /// The file's positions in the plan, one for each suite that runs it.
    copies: &'a [usize],
    path: &'a Path,
    findings: &'a FileFindings,
    is_run_sound: bool,
}

impl FileUpdate<'_> {
    fn carry_out(&self, resolvers: &[Resolver], updates: &mut Updates) {
        let document = self.plan.files[self.copies[0]].document();
        let source = &document.source;
        let editor = Editor::new(document);
        let judge =
            Judge::new(self.plan, self.copies, &editor, self.is_run_sound, self.exchange_with_other_runs(&editor));
        let mut wanted = BTreeMap::new();
        let mut left = BTreeMap::new();
        for (&line, findings) in self.findings {
            match judge.decide(line, findings) {
                Ok(Some(value)) => _ = wanted.insert(line, value.clone()),
                Ok(None) => {}
                Err(reason) => _ = left.insert(line, reason),
            }
        }
        let mut written = None;
        if !wanted.is_empty() {
            let its_resolvers = self.copies.iter().map(|file| &resolvers[self.plan.files[*file].suite]);
            let mut edited = editor.set(&wanted, &|text| its_resolvers.clone().any(|it| it.matches_closely(text)));
            for (line, refusal) in std::mem::take(&mut edited.refused) {
                wanted.remove(&line);
                left.insert(line, Reason::Refused(refusal));
            }
            match (!wanted.is_empty()).then(|| file::replace(self.path, &source.text, &edited.text)) {
                Some(Ok(())) => written = Some(edited),
                Some(Err(reason)) => left.extend(wanted.keys().map(|line| (*line, reason.clone()))),
                None => {}
            }
        }
        let place = |line| Place {
            path: Arc::clone(&source.path),
            line: written.as_ref().map_or(line, |edited| edited.new_line(line)),
        };
        updates.updated.extend(wanted.keys().copied().filter(|_| written.is_some()).map(place));
        updates.left.extend(left.into_iter().map(|(line, reason)| (place(line), reason)));
    }

    /// Notes the arguments that this run has compared, and gives the lines of those that an earlier run has too.
    fn exchange_with_other_runs(&self, editor: &Editor<'_>) -> BTreeSet<u32> {
        let mut earlier = lock(&COMPARED_EARLIER);
        let compared = editor.arguments().enumerate().filter(|(_, line)| self.findings.contains_key(line));
        let again = compared.filter(|(position, _)| !earlier.insert((self.path.to_owned(), *position)));
        again.map(|(_, line)| line).collect()
    }
}
