//! Chooses among the scenarios that were found, and notices when that leaves nothing.

use std::collections::BTreeSet;

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::{FeatureFile, Policy};
use cwt_project::options::{Ignored, Options};
use serde::{Deserialize, Serialize};

use super::discover::Found;
use super::failed::FailedList;
use super::filters::{NameFilter, stray_word};
use super::last_failures::LastFailures;
use super::lines::select_lines;
use crate::durations::ShardTimes;

const ALLOW_EMPTY: &str = "if that is expected, pass --allow-empty";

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
    /// The failures, by file and entry, that `--failed` has kept though a setting leaves them out.
    spared: BTreeSet<(usize, usize)>,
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

/// The conditions that flags have set.
fn conditions(options: &Options) -> impl Iterator<Item = Condition> {
    let given = [
        (!options.exclude.is_empty()).then(|| Condition::Exclude(texts(&options.exclude))),
        (!options.tags.is_empty()).then(|| Condition::Tags(texts(&options.tags))),
        (!options.names.is_empty()).then(|| Condition::Names(texts(&options.names))),
        options.only_failed.then_some(Condition::Failed),
    ];
    given.into_iter().flatten()
}

/// What to do about a flag that has left nothing. Whoever names a path means it to run.
fn way_out(flag: &str, found: &Found, options: &Options) -> String {
    match (options.is_from_settings(flag), found.has_path_arguments) {
        (false, _) => ALLOW_EMPTY.to_owned(),
        (true, true) => format!("to set that setting aside, pass --no-{flag}"),
        (true, false) => format!("to set that setting aside, pass --no-{flag}\n{ALLOW_EMPTY}"),
    }
}

pub fn select(
    files: &[FeatureFile],
    list: Option<&FailedList>,
    times: Option<&ShardTimes>,
    found: &Found,
    options: &Options,
) -> Selection {
    let mut selection = Selection {
        chosen: files.iter().map(|file| (0..file.entries.len()).collect::<Vec<_>>()).collect(),
        emptiness: Vec::new(),
        met: BTreeSet::new(),
        errors: Vec::new(),
        notes: Vec::new(),
        spared: BTreeSet::new(),
    };
    // With a file unread nothing will run, so nothing is worth compiling.
    if files.len() < found.files.len() {
        selection.chosen.iter_mut().for_each(Vec::clear);
        return selection;
    }
    selection.by_place(files, found, options);
    let failures = options.only_failed.then(|| LastFailures::read(files, list, options, &mut selection));
    // A setting hides no failure from --failed.
    let immune_to = |flag| failures.as_ref().filter(|_| options.is_from_settings(flag));
    if !found.excluded_but_failed.is_empty() {
        let mut is_included = |file: usize, _| !found.excluded_but_failed.contains(&found.files[file].shown);
        selection.keep_or_spare(immune_to("exclude"), &mut is_included);
    }
    let header = |file: usize, entry: usize| &files[file].entries[entry].header;
    if !options.tags.is_empty() {
        let left = selection.keep_or_spare(immune_to("tags"), &mut |file, entry| {
            options.tags.iter().all(|tags| tags.matches(&header(file, entry).tags))
        });
        let expressions: Vec<_> = options.tags.iter().map(ToString::to_string).collect();
        selection.must_leave_some(
            left,
            Condition::Tags(texts(&options.tags)),
            format!("no scenario has {}{}", options.tag_condition(), options.among(&["exclude"])),
            way_out("tags", found, options),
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
        let left = selection.keep_or_spare(immune_to("name"), &mut |file, entry| {
            options.names.iter().any(|name| name.is_match(&header(file, entry).name))
        });
        selection.must_leave_some(
            left,
            Condition::Names(texts(&options.names)),
            format!("no scenario's name matches {}{}", options.name_condition(), options.among(&["exclude", "tags"])),
            way_out("name", found, options),
        );
    }
    let fits_failed = |file: usize, entry| failures.as_ref().is_none_or(|failures| failures.has(file, entry));
    let mut chosen = selection.chosen.iter().enumerate();
    if chosen.any(|(file, entries)| entries.iter().any(|entry| fits_failed(file, *entry))) {
        selection.met.extend(conditions(options));
    } else if selection.emptiness.is_empty() && failures.as_ref().is_some_and(|failures| failures.is_sound) {
        let flags: Vec<_> = ["exclude", "tags", "name"].into_iter().filter(|flag| immune_to(flag).is_none()).collect();
        let (origin, among) = (options.origin("failed"), options.among(&flags));
        let message = format!("{origin} selects nothing: no scenario failed when it last ran{among}");
        selection.empty(Some(Condition::Failed), message, way_out("failed", found, options));
    }
    selection.by_test_name(files, found, options, fits_failed);
    if !options.skip.is_empty() {
        let mut skipped = NameFilter::new(&options.skip, options.exact, &found.suite_prefixes);
        selection
            .keep_or_spare(immune_to("skip"), &mut |file, entry| !skipped.matches(&files[file].names()[entry], true));
    }
    if let Some(shard) = options.shard {
        // What was spared takes no turn, or it would move the others. Any shard that has it on its list runs it.
        let spared = std::mem::take(&mut selection.spared);
        let by_time = times.and_then(|times| selection.deal_by_time(times, files, &spared, shard.count, options));
        // Dealing in turn, in sorted file order, is even and is the same on every machine.
        let mut turns = by_time.into_iter().flatten().chain((1..=shard.count).cycle());
        let mut is_dealt = |file, entry| spared.contains(&(file, entry)) || turns.next() == Some(shard.index);
        selection.keep_or_spare(immune_to("shard"), &mut is_dealt);
    }
    // These two come after the dealing, so that a scenario stays in its shard. The list of failures changes as each
    // shard runs, and nextest lists the tests both with and without --ignored.
    if options.only_failed {
        selection.keep(&mut |file, entry| fits_failed(file, entry));
    }
    if options.ignored == Ignored::Only {
        selection.keep_or_spare(immune_to("ignored"), &mut |file, entry| {
            Policy::of(&header(file, entry).tags, options).has_ignore_tag
        });
    }
    selection.notes.extend(failures.and_then(|failures| failures.note_on_left_out(&selection.chosen)));
    selection
}

impl Selection {
    /// Narrows the choice by the positions of a file and an entry, and gives its size before and after.
    fn keep(&mut self, wanted: &mut dyn FnMut(usize, usize) -> bool) -> (usize, usize) {
        let (mut before, mut after) = (0, 0);
        for (file, chosen) in self.chosen.iter_mut().enumerate() {
            before += chosen.len();
            chosen.retain(|entry| wanted(file, *entry));
            after += chosen.len();
        }
        (before, after)
    }

    /// Like `keep`, but these failures stay even if they are not wanted.
    fn keep_or_spare(
        &mut self,
        failures: Option<&LastFailures>,
        wanted: &mut dyn FnMut(usize, usize) -> bool,
    ) -> (usize, usize) {
        let mut spared = std::mem::take(&mut self.spared);
        let sizes = self.keep(&mut |file, entry| {
            let is_wanted = wanted(file, entry);
            let is_spared = !is_wanted && failures.is_some_and(|failures| failures.has(file, entry));
            if is_spared {
                spared.insert((file, entry));
            }
            is_wanted || is_spared
        });
        self.spared = spared;
        sizes
    }

    /// The shard of each chosen scenario that is not spared.
    fn deal_by_time(
        &mut self,
        times: &ShardTimes,
        files: &[FeatureFile],
        spared: &BTreeSet<(usize, usize)>,
        count: usize,
        options: &Options,
    ) -> Option<Vec<usize>> {
        let chosen = self.chosen.iter().enumerate().flat_map(|(file, all)| all.iter().map(move |entry| (file, *entry)));
        let scenarios: Vec<_> = chosen.filter(|scenario| !spared.contains(scenario)).collect();
        let shards = times.deal(files, &scenarios, count);
        if shards.is_none() && !scenarios.is_empty() {
            let origin = options.origin("durations");
            self.notes
                .push(format!("the file of {origin} has no time for these scenarios, so they are dealt by count"));
        }
        shards
    }

    fn must_leave_some(
        &mut self,
        (before, after): (usize, usize),
        condition: Condition,
        message: String,
        help: String,
    ) {
        if before > 0 && after == 0 {
            self.empty(Some(condition), message, help);
        }
    }

    fn empty(&mut self, condition: Option<Condition>, message: String, help: String) {
        let problem = Diagnostic::error(message).help(help);
        self.emptiness.push(Emptiness { condition, problem });
    }

    fn by_place(&mut self, files: &[FeatureFile], found: &Found, options: &Options) {
        for request in &found.requests {
            if request.files.iter().all(|file| files[*file].entries.is_empty()) {
                self.empty(None, format!("there is no scenario in {}", request.argument), ALLOW_EMPTY.into());
            }
        }
        if found.has_exclusions && files.iter().all(|file| file.entries.is_empty()) {
            self.empty(
                Some(Condition::Exclude(texts(&options.exclude))),
                format!("{} leaves no scenario", options.origin("exclude")),
                way_out("exclude", found, options),
            );
        }
        for (number, (file, asked)) in files.iter().zip(&found.files).enumerate() {
            if asked.lines.is_empty() || file.entries.is_empty() {
                continue;
            }
            let (entries, unused_lines) = select_lines(file, &asked.lines);
            unused_lines.iter().for_each(|line| {
                self.empty(None, format!("there is no scenario at {}:{line}", asked.shown), ALLOW_EMPTY.into())
            });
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
        let (_, left) =
            self.keep(&mut |file, entry| filter.matches(&files[file].names()[entry], fits_failed(file, entry)));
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
}
