//! Chooses among the scenarios that were found, and notices when that leaves nothing.

use std::collections::BTreeSet;

use cwt_core::diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

use super::discover::Found;
use super::failed::{self, FailedList};
use super::filters::{NameFilter, stray_word};
use super::lines::select_lines;
use crate::options::{Ignored, Options};
use crate::plan::{FeatureFile, Policy};

pub struct Selection {
    /// For each file, the positions of its chosen entries.
    pub chosen: Vec<Vec<usize>>,
    /// What was asked for and selects nothing. `--allow-empty` excuses these.
    pub emptiness: Vec<Emptiness>,
    /// The conditions that select something, in one shard or another.
    pub met: BTreeSet<Condition>,
    /// What `--allow-empty` does not excuse.
    pub errors: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

pub struct Emptiness {
    /// What has selected nothing, if other runners may have been given it too.
    pub condition: Option<Condition>,
    pub problem: Diagnostic,
}

/// Something that narrows a selection, with its value, so that two runners can tell whether they have the same.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Condition {
    Exclude(Vec<String>),
    Tags(Vec<String>),
    Names(Vec<String>),
    Failed,
    Word(String),
    /// A file that was asked for, by its real path.
    File(String),
}

fn texts(values: &[impl ToString]) -> Vec<String> {
    values.iter().map(ToString::to_string).collect()
}

impl Options {
    /// The conditions that flags have set.
    fn conditions(&self) -> impl Iterator<Item = Condition> {
        let given = [
            (!self.exclude.is_empty()).then(|| Condition::Exclude(texts(&self.exclude))),
            (!self.tags.is_empty()).then(|| Condition::Tags(texts(&self.tags))),
            (!self.names.is_empty()).then(|| Condition::Names(texts(&self.names))),
            self.only_failed.then_some(Condition::Failed),
        ];
        given.into_iter().flatten()
    }

    /// Whether no flag narrows the selection.
    pub(super) fn is_unfiltered(&self) -> bool {
        let has_lists =
            !(self.tags.is_empty() && self.names.is_empty() && self.skip.is_empty() && self.exclude.is_empty());
        !has_lists && !self.only_failed && self.shard.is_none() && self.ignored != Ignored::Only
    }
}

/// For each file, the positions of the entries that failed when they last ran.
type Failures = Vec<BTreeSet<usize>>;

pub fn select(files: &[FeatureFile], list: Option<&FailedList>, found: &Found, options: &Options) -> Selection {
    let mut selection = Selection {
        chosen: files.iter().map(|file| (0..file.entries.len()).collect()).collect(),
        emptiness: Vec::new(),
        met: BTreeSet::new(),
        errors: Vec::new(),
        notes: Vec::new(),
    };
    // With a file unread nothing will run, so nothing is worth compiling.
    if files.len() < found.files.len() {
        selection.chosen.iter_mut().for_each(Vec::clear);
        return selection;
    }
    selection.by_place(files, found, options);
    let header = |file: usize, entry: usize| &files[file].entries[entry].header;
    if !options.tags.is_empty() {
        let left =
            selection.keep(|file, entry| options.tags.iter().all(|tags| tags.matches(&header(file, entry).tags)));
        let expressions: Vec<_> = options.tags.iter().map(ToString::to_string).collect();
        selection.must_leave_some(
            left,
            Condition::Tags(texts(&options.tags)),
            format!("no scenario has {}{}", options.tag_condition(), options.among(&["exclude"])),
        );
        if options.verbose {
            selection.notes.push(format!(
                "the tags {} select {} of {} scenarios",
                expressions.join(" and "),
                left.1,
                left.0
            ));
        }
    }
    if !options.names.is_empty() {
        let left =
            selection.keep(|file, entry| options.names.iter().any(|name| name.is_match(&header(file, entry).name)));
        selection.must_leave_some(
            left,
            Condition::Names(texts(&options.names)),
            format!("no scenario's name matches {}{}", options.name_condition(), options.among(&["exclude", "tags"])),
        );
    }
    let failures = options.only_failed.then(|| selection.last_failures(files, list, options));
    let fits_failed = |file: usize, entry| failures.as_ref().is_none_or(|failures| failures[file].contains(&entry));
    let mut chosen = selection.chosen.iter().enumerate();
    if chosen.any(|(file, entries)| entries.iter().any(|entry| fits_failed(file, *entry))) {
        selection.met.extend(options.conditions());
    }
    selection.by_test_name(files, found, options, fits_failed);
    if !options.skip.is_empty() {
        let mut skipped = NameFilter::new(&options.skip, options.exact, &found.suite_prefixes);
        selection.keep(|file, entry| !skipped.matches(&files[file].names()[entry], true));
    }
    if let Some(shard) = options.shard {
        // Dealing in turn, in sorted file order, is even and is the same on every machine.
        let mut turns = (1..=shard.count).cycle();
        selection.keep(|_, _| turns.next() == Some(shard.index));
    }
    // These two come after the dealing, so that a scenario stays in its shard. The list of failures changes as each
    // shard runs, and nextest lists the tests both with and without --ignored.
    if options.only_failed {
        selection.keep(fits_failed);
    }
    if options.ignored == Ignored::Only {
        selection.keep(|file, entry| Policy::of(&header(file, entry).tags, options).has_ignore_tag);
    }
    selection
}

impl Selection {
    /// Narrows the choice by the positions of a file and an entry, and gives its size before and after.
    fn keep(&mut self, mut wanted: impl FnMut(usize, usize) -> bool) -> (usize, usize) {
        let (mut before, mut after) = (0, 0);
        for (file, chosen) in self.chosen.iter_mut().enumerate() {
            before += chosen.len();
            chosen.retain(|entry| wanted(file, *entry));
            after += chosen.len();
        }
        (before, after)
    }

    fn must_leave_some(&mut self, (before, after): (usize, usize), condition: Condition, message: String) {
        if before > 0 && after == 0 {
            self.empty(Some(condition), message);
        }
    }

    fn empty(&mut self, condition: Option<Condition>, message: String) {
        let problem = Diagnostic::error(message).help("if that is expected, pass --allow-empty");
        self.emptiness.push(Emptiness { condition, problem });
    }

    fn by_place(&mut self, files: &[FeatureFile], found: &Found, options: &Options) {
        for request in &found.requests {
            if request.files.iter().all(|file| files[*file].entries.is_empty()) {
                self.empty(None, format!("there is no scenario in {}", request.argument));
            }
        }
        if found.has_exclusions && files.iter().all(|file| file.entries.is_empty()) {
            self.empty(
                Some(Condition::Exclude(texts(&options.exclude))),
                format!("{} leaves no scenario", options.origin("exclude")),
            );
        }
        for (number, (file, asked)) in files.iter().zip(&found.files).enumerate() {
            if asked.lines.is_empty() || file.entries.is_empty() {
                continue;
            }
            let (entries, unused_lines) = select_lines(file, &asked.lines);
            unused_lines
                .iter()
                .for_each(|line| self.empty(None, format!("there is no scenario at {}:{line}", asked.shown)));
            if !asked.is_whole {
                self.chosen[number] = entries;
            }
        }
    }

    /// A word counts as selecting nothing if all that it fits will be dropped by `--failed`.
    fn by_test_name(
        &mut self,
        files: &[FeatureFile],
        found: &Found,
        options: &Options,
        fits_failed: impl Fn(usize, usize) -> bool,
    ) {
        if found.filters.is_empty() {
            return;
        }
        let mut filter = NameFilter::new(&found.filters, options.exact, &found.suite_prefixes);
        let (_, left) = self.keep(|file, entry| filter.matches(&files[file].names()[entry], fits_failed(file, entry)));
        self.met.extend(found.filters.iter().filter(|word| filter.has_selected(word)).cloned().map(Condition::Word));
        for word in found.filters.iter().filter(|word| !filter.has_selected(word)) {
            match stray_word(word, found, options) {
                Some(problem) => {
                    self.emptiness.push(Emptiness { condition: Some(Condition::Word(word.clone())), problem })
                }
                None if left == 0 && word.contains(".feature") => self
                    .notes
                    .push(format!("`{word}` is taken as a test's name, and no test has it; --list shows the names")),
                None => {}
            }
        }
    }

    /// Reads the list for `--failed`, and checks it against what is chosen so far, in all shards together.
    fn last_failures(&mut self, files: &[FeatureFile], list: Option<&FailedList>, options: &Options) -> Failures {
        let mut list = match list.map_or(Ok(BTreeSet::new()), FailedList::read) {
            Ok(list) => list,
            Err(problem) => {
                self.errors.push(problem);
                return vec![BTreeSet::new(); files.len()];
            }
        };
        let failures: Failures = files.iter().map(|file| failed::take_entries(&mut list, file)).collect();
        // A failure outside the paths that were asked for is not stale, only not wanted now.
        let wants_all = options.positional.is_empty() && options.exclude.is_empty();
        let loaded: BTreeSet<_> = files.iter().map(FeatureFile::label).collect();
        for stale in list.iter().filter(|failure| wants_all || loaded.contains(&failure.path)) {
            let problem = Diagnostic::error(format!(
                "`{}::{}` failed last time, and is not among these features now",
                stale.path, stale.name
            ));
            let problem = problem.help("pass the path that it was run with, or run everything once to renew the list");
            self.emptiness.push(Emptiness { condition: None, problem });
        }
        let mut pairs = self.chosen.iter().zip(&failures);
        if self.emptiness.is_empty() && !pairs.any(|(chosen, failed)| chosen.iter().any(|entry| failed.contains(entry)))
        {
            let (origin, among) = (options.origin("failed"), options.among(&["exclude", "tags", "name"]));
            self.empty(
                Some(Condition::Failed),
                format!("{origin} selects nothing: no scenario failed when it last ran{among}"),
            );
        }
        failures
    }
}
