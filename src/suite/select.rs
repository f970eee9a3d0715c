//! The second step of loading: chooses among the scenarios that were found, and notices what selects nothing.

use std::collections::{BTreeSet, HashMap};

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::{FeatureFile, Policy};
use cwt_project::options::{Ignored, Options};

use super::filters::{NameFilter, stray_word};
use super::find::{Found, SuiteFile};
use super::last_failures::LastFailures;
use super::lines::select_lines;
use crate::durations::ShardTimes;
use crate::failed::Listed;

/// The flags that must leave some scenario.
pub const CONDITIONS: [&str; 5] = ["paths", "exclude", "tags", "name", "failed"];

#[derive(Default)]
pub struct Selection {
    /// For each file, the positions of its chosen entries.
    pub chosen: Vec<Vec<usize>>,
    /// The same before `--shard` and `--failed` have narrowed it. What only `--failed` has kept is not in it.
    pub unsharded: Vec<Vec<usize>>,
    /// Whether some scenario fits all the [`CONDITIONS`], in one shard or another.
    pub meets_conditions: bool,
    /// What was asked for and selects nothing.
    pub empties: Vec<Empty>,
    /// An error for each failure that `--failed` asks for, and that is gone. `--allow-empty` excuses none.
    pub stale: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

pub struct Empty {
    pub asked: Asked,
    pub problem: Diagnostic,
}

#[derive(PartialEq)]
pub enum Asked {
    /// A folder, a file or a line, which no other target can make up for.
    Place,
    /// A path that leads nowhere, or a filter on test names.
    Argument(String),
    /// One of the [`CONDITIONS`], or the runner's `filter`.
    Condition(&'static str),
}

impl Found {
    /// A setting hides no failure from `--failed`, so the files that may have one stay.
    pub fn drop_excluded(&mut self, failed: Option<&Listed>, options: &Options) {
        let is_spared = |flag, it: &SuiteFile| {
            failed.is_some_and(|list| options.is_from_settings(flag) && list.may_be_in(&it.file.shown))
        };
        self.files.retain(|it| {
            (!it.file.is_excluded || is_spared("exclude", it)) && (!it.is_passed_over || is_spared("paths", it))
        });
    }
}

/// `files` are those that were found, as far as they could be read. `failed` is given under `--failed`.
pub fn select(
    files: &[FeatureFile],
    found: &Found,
    failed: Option<Listed>,
    times: Option<&ShardTimes>,
    options: &Options,
) -> Selection {
    // With a file unread nothing will run, so nothing is worth compiling.
    if files.len() < found.files.len() {
        let none = vec![Vec::new(); files.len()];
        return Selection { chosen: none.clone(), unsharded: none, ..Selection::default() };
    }
    let chosen = files.iter().map(|file| (0..file.entries.len()).collect()).collect();
    let mut selector = Selector {
        files,
        found,
        options,
        failures: failed.map(|listed| LastFailures::among(files, listed, options)),
        spared: BTreeSet::new(),
        selection: Selection { chosen, ..Selection::default() },
    };
    selector.by_place();
    selector.by_filters();
    selector.by_conditions();
    selector.by_test_name();
    selector.finish(times)
}

struct Selector<'a> {
    files: &'a [FeatureFile],
    found: &'a Found,
    options: &'a Options,
    failures: Option<LastFailures>,
    /// The failures, by file and entry, that `--failed` has kept though a setting leaves them out.
    spared: BTreeSet<(usize, usize)>,
    selection: Selection,
}

/// How many scenarios there were before a flag was applied, and after.
struct Counts {
    before: usize,
    after: usize,
}

impl Selector<'_> {
    /// Narrows the choice by the positions of a file and an entry. A setting hides no failure from `--failed`.
    fn keep(&mut self, flag: &str, mut is_wanted: impl FnMut(usize, usize) -> bool) -> Counts {
        let immune = self.failures.as_ref().filter(|_| self.options.is_from_settings(flag));
        let mut counts = Counts { before: 0, after: 0 };
        for (file, chosen) in self.selection.chosen.iter_mut().enumerate() {
            counts.before += chosen.len();
            chosen.retain(|&entry| {
                let is_wanted = is_wanted(file, entry);
                let is_spared = !is_wanted && immune.is_some_and(|failures| failures.has(file, entry));
                if is_spared {
                    self.spared.insert((file, entry));
                }
                is_wanted || is_spared
            });
            counts.after += chosen.len();
        }
        counts
    }

    fn fits_failed(&self, file: usize, entry: usize) -> bool {
        self.failures.as_ref().is_none_or(|failures| failures.has(file, entry))
    }

    fn chosen(&self) -> impl Iterator<Item = (usize, usize)> {
        self.selection.chosen.iter().enumerate().flat_map(|(file, all)| all.iter().map(move |entry| (file, *entry)))
    }

    fn empty_place(&mut self, message: String) {
        let problem = Diagnostic::error(message).help(self.options.help_if_empty());
        self.selection.empties.push(Empty { asked: Asked::Place, problem });
    }

    fn empty_condition(&mut self, flag: &'static str, message: String) {
        let allow_empty = self.options.help_if_empty();
        // Whoever names a path means it to run.
        let help = match (self.options.is_from_settings(flag), self.found.paths.is_empty()) {
            (false, _) => allow_empty.to_owned(),
            (true, false) => format!("to set that setting aside, pass --no-{flag}"),
            (true, true) => format!("to set that setting aside, pass --no-{flag}\n{allow_empty}"),
        };
        let problem = Diagnostic::error(message).help(help);
        self.selection.empties.push(Empty { asked: Asked::Condition(flag), problem });
    }

    fn by_place(&mut self) {
        let Self { files, found, .. } = *self;
        for (argument, problem) in &found.missing {
            self.selection.empties.push(Empty { asked: Asked::Argument(argument.clone()), problem: problem.clone() });
        }
        let pairs = || files.iter().zip(&found.files);
        let is_hollow: HashMap<_, _> = pairs().map(|(file, it)| (&it.file.real, file.entries.is_empty())).collect();
        for request in &found.requests {
            // A file that is not read here may have scenarios.
            if request.files.iter().all(|real| is_hollow.get(real) == Some(&true)) {
                self.empty_place(format!("there is no scenario in {}", request.argument));
            }
        }
        for (number, (file, SuiteFile { file: asked, .. })) in pairs().enumerate() {
            if asked.lines.is_empty() || file.entries.is_empty() {
                continue;
            }
            let (entries, unused_lines) = select_lines(file, &asked.lines);
            for line in unused_lines {
                self.empty_place(format!("there is no scenario at {}:{line}", asked.shown));
            }
            if !asked.is_whole {
                self.selection.chosen[number] = entries;
            }
        }
    }

    fn by_filters(&mut self) {
        let Self { files, found, options, .. } = *self;
        if files.iter().all(|file| file.rejected.is_empty()) {
            return;
        }
        let Counts { before, after } = self.keep("filter", |file, entry| !files[file].rejected.contains(&entry));
        if before > 0 && after == 0 {
            let message = format!("the runner's `filter` leaves no scenario{}", options.among(&found.paths, &[]));
            // Another runner may take the scenarios that an argument names.
            if found.paths.is_empty() && !options.exact {
                self.empty_place(message);
            } else {
                self.empty_condition("filter", message);
            }
        }
    }

    fn by_conditions(&mut self) {
        let Self { files, found, options, .. } = *self;
        let header = |file: usize, entry: usize| &files[file].entries[entry].header;
        if found.is_configured && self.keep("paths", |file, _| !found.files[file].is_passed_over).after == 0 {
            self.empty_condition("paths", format!("{} leaves no scenario", options.origin("paths")));
        }
        if found.has_exclusions && self.keep("exclude", |file, _| !found.files[file].file.is_excluded).after == 0 {
            self.empty_condition("exclude", format!("{} leaves no scenario", options.origin("exclude")));
        }
        if !options.tags.is_empty() {
            let fits = |file, entry| options.tags.iter().all(|tags| tags.matches(&header(file, entry).tags));
            let Counts { before, after } = self.keep("tags", fits);
            if before > 0 && after == 0 {
                let among = options.among(&found.paths, &["exclude"]);
                self.empty_condition("tags", format!("no scenario has {}{among}", options.tag_condition()));
            }
            if options.verbose {
                let tags: Vec<_> = options.tags.iter().map(ToString::to_string).collect();
                self.selection
                    .notes
                    .push(format!("the tags {} select {after} of {before} scenarios", tags.join(" and ")));
            }
        }
        if !options.names.is_empty() {
            let fits = |file, entry| options.names.iter().any(|name| name.is_match(&header(file, entry).name));
            let Counts { before, after } = self.keep("name", fits);
            if before > 0 && after == 0 {
                let among = options.among(&found.paths, &["exclude", "tags"]);
                self.empty_condition("name", format!("no scenario's name matches {}{among}", options.name_condition()));
            }
        }
        let meets_conditions = self.chosen().any(|(file, entry)| self.fits_failed(file, entry));
        self.selection.meets_conditions = meets_conditions;
        let Some(failures) = &self.failures else { return };
        self.selection.stale.clone_from(&failures.stale);
        if !meets_conditions && self.selection.empties.is_empty() {
            let flags: Vec<_> =
                CONDITIONS.into_iter().filter(|it| *it != "failed" && !options.is_from_settings(it)).collect();
            let cause = format!("no scenario failed when it last ran{}", options.among(&found.paths, &flags));
            self.empty_condition("failed", format!("{} selects nothing: {cause}", options.origin("failed")));
        }
    }

    fn by_test_name(&mut self) {
        let Self { files, found, options, .. } = *self;
        if !found.filters.is_empty() {
            let mut filter = NameFilter::new(&found.filters, options.exact, &found.suite_prefixes);
            let mut chosen = std::mem::take(&mut self.selection.chosen);
            for (file, entries) in chosen.iter_mut().enumerate() {
                // A word counts as selecting nothing if all that it fits will be dropped by `--failed`.
                entries.retain(|&entry| filter.matches(&files[file].names()[entry], self.fits_failed(file, entry)));
            }
            let is_empty = chosen.iter().all(Vec::is_empty);
            self.selection.chosen = chosen;
            for word in found.filters.iter().filter(|word| !filter.has_selected(word)) {
                if let Some(problem) = stray_word(word, found, options) {
                    self.selection.empties.push(Empty { asked: Asked::Argument(word.clone()), problem });
                } else if is_empty && word.contains(".feature") {
                    let note =
                        format!("`{word}` is taken as a test's name, and no test has it; --list shows the names");
                    self.selection.notes.push(note);
                }
            }
        }
        if !options.skip.is_empty() {
            let mut skipped = NameFilter::new(&options.skip, options.exact, &found.suite_prefixes);
            self.keep("skip", |file, entry| !skipped.matches(&files[file].names()[entry], true));
        }
    }

    /// `--failed` and `--ignored` come after the dealing, so that a scenario stays in its shard. The list of failures
    /// changes as each shard runs, and nextest lists the tests both with and without `--ignored`.
    fn finish(mut self, times: Option<&ShardTimes>) -> Selection {
        let Self { files, options, .. } = self;
        let has_ignore_tag =
            |file: usize, entry: usize| Policy::of(&files[file].entries[entry].header.tags, options).has_ignore_tag;
        self.selection.unsharded = self.selection.chosen.clone();
        for (file, entries) in self.selection.unsharded.iter_mut().enumerate() {
            entries.retain(|&entry| {
                !self.spared.contains(&(file, entry))
                    && (options.ignored != Ignored::Only || has_ignore_tag(file, entry))
            });
        }
        if let Some(shard) = options.shard {
            // What was spared takes no turn, or it would move the others. Any shard that has it on its list runs it.
            let spared = std::mem::take(&mut self.spared);
            let by_time = times.and_then(|times| self.deal_by_time(times, &spared, shard.count));
            // Dealing in turn, in sorted file order, is even and is the same on every machine.
            let mut turns = by_time.into_iter().flatten().chain((1..=shard.count).cycle());
            self.keep("shard", |file, entry| spared.contains(&(file, entry)) || turns.next() == Some(shard.index));
        }
        if options.ignored == Ignored::Only {
            self.keep("ignored", has_ignore_tag);
        }
        if let Some(failures) = self.failures {
            for (file, entries) in self.selection.chosen.iter_mut().enumerate() {
                entries.retain(|&entry| failures.has(file, entry));
            }
            self.selection.notes.extend(failures.notes(&self.selection.chosen));
        }
        self.selection
    }

    /// The shard of each chosen scenario that is not spared.
    fn deal_by_time(
        &mut self,
        times: &ShardTimes,
        spared: &BTreeSet<(usize, usize)>,
        count: usize,
    ) -> Option<Vec<usize>> {
        let scenarios: Vec<_> = self.chosen().filter(|scenario| !spared.contains(scenario)).collect();
        let shards = times.deal(self.files, &scenarios, count);
        if shards.is_none() && !scenarios.is_empty() {
            let origin = self.options.origin("durations");
            let note = format!("the file of {origin} has no time for these scenarios, so they are dealt by count");
            self.selection.notes.push(note);
        }
        shards
    }
}
