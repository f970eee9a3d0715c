//! `--update`: writes the actual values of failed comparisons into the features, once all scenarios have ended.
//!
//! `findings` gathers what the scenarios have found, `captures` finds where a value in a step's text is written,
//! `decide` says which values are safe to write, a `proposal` has `cwt_core::edit` make the new text, and `file` writes it.

mod captures;
mod decide;
pub mod file;
mod findings;
mod proposal;
mod reason;

use std::cell::LazyCell;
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
pub use self::proposal::{Proposal, Proposals};
pub use self::reason::Reason;

/// The arguments that earlier runs of this process have compared, each as its file and its position among that file's
/// arguments. Two runners that want different values would otherwise undo each other's work.
static COMPARED_EARLIER: Mutex<BTreeSet<(PathBuf, usize)>> = Mutex::new(BTreeSet::new());

/// What a run has done about its failed comparisons.
#[derive(Debug, Default, Clone)]
pub struct Updates {
    /// Whether a comparison has failed in a run without `--update`.
    pub is_suggested: bool,
    /// The tables, doc strings, steps and rows that were rewritten.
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

/// What is safe to write, as far as this run can tell.
///
/// `is_run_sound` says that nothing has failed outside the scenarios, and `is_for_tool` that the tool will compare the
/// result with those of all other runs.
pub(crate) fn propose(
    mut findings: Findings,
    plan: &Plan,
    paths: &[PathBuf],
    is_run_sound: bool,
    is_for_tool: bool,
) -> Proposals {
    let mut proposals = Proposals(paths.iter().map(|path| (path.clone(), None)).collect());
    let resolvers = LazyCell::new(|| Vec::from_iter(plan.suites.iter().map(|it| Resolver::new(Arc::clone(&it.table)))));
    findings.place_captures(plan, |suite| &resolvers[suite]);
    let mut copies: BTreeMap<&PathBuf, Vec<usize>> = BTreeMap::new();
    paths.iter().enumerate().for_each(|(number, path)| copies.entry(path).or_default().push(number));
    for (number, findings) in &findings.by_file(|file| copies[&paths[file]][0]) {
        let path = &paths[*number];
        let file = FileUpdate { plan, copies: &copies[path], path, findings, is_run_sound, is_for_tool };
        proposals.0.insert(path.clone(), Some(file.propose(&resolvers)));
    }
    proposals
}

struct FileUpdate<'a> {
    plan: &'a Plan,
    /// The file's positions in the plan, one for each suite that runs it.
    copies: &'a [usize],
    path: &'a Path,
    findings: &'a FileFindings,
    is_run_sound: bool,
    is_for_tool: bool,
}

impl FileUpdate<'_> {
    fn propose(&self, resolvers: &[Resolver]) -> Proposal {
        let file = &self.plan.files[self.copies[0]];
        let editor = Editor::new(file.document());
        let compared_earlier = if self.is_for_tool { BTreeSet::new() } else { self.exchange_with_other_runs(&editor) };
        let judge = Judge::new(self.plan, self.copies, &editor, self.is_run_sound, compared_earlier);
        let mut wanted = BTreeMap::new();
        let mut left = BTreeMap::new();
        for (&spot, findings) in self.findings {
            match judge.decide(spot, findings) {
                Ok(Some(value)) => _ = wanted.insert(spot, value.clone()),
                Ok(None) => {}
                Err(reason) => _ = left.insert(spot.line(), reason),
            }
        }
        let mut wanted = captures::by_line(file.document(), wanted);
        if !wanted.is_empty() {
            let its_resolvers = self.copies.iter().map(|file| &resolvers[self.plan.files[*file].suite]);
            let edited = editor.set(&wanted, &|text| its_resolvers.clone().any(|it| it.matches_closely(text)));
            for (line, refusal) in edited.refused {
                wanted.remove(&line);
                left.insert(line, Reason::Refused(refusal));
            }
        }
        let path = &file.source.path;
        let shown =
            if self.is_for_tool { self.plan.suites[file.suite].path_in_workspace(path) } else { path.to_string() };
        Proposal { shown, text: file.source.text.to_string(), wanted, left }
    }

    /// Notes the arguments that this run has compared, and gives the lines of those that an earlier run has too.
    fn exchange_with_other_runs(&self, editor: &Editor<'_>) -> BTreeSet<u32> {
        let mut earlier = lock(&COMPARED_EARLIER);
        let lines: BTreeSet<_> = self.findings.keys().map(|spot| spot.line()).collect();
        let compared = editor.lines().enumerate().filter(|(_, line)| lines.contains(line));
        let again = compared.filter(|(position, _)| !earlier.insert((self.path.to_owned(), *position)));
        again.map(|(_, line)| line).collect()
    }
}
