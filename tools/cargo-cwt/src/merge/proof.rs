//! Checks that some files make one whole: the same features and selection, and a result for every selected scenario of
//! every target.
//!
//! Each run says what its runner has selected, before `--shard` and `--failed` narrow that. So a missing shard, a command
//! that has stopped at a failure and a rerun without its first run all show in one way: too few scenarios have results.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::{self, Display};

use cwt_plan::{Identity, Selection};

use super::stream::{SavedRun, Stream};

/// How many missing shards are named.
const MAX_NAMED: usize = 20;

const SAME_SELECTION: &str = "give every run the same commit, paths and filters";

/// Something that the files do not prove.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// What is missing.
    pub what: String,
    /// How to get the proof. It may be empty.
    pub help: String,
    /// Whether a failure would say enough, as when the reports list all the missing scenarios as not run.
    pub is_implied: bool,
}

fn gap(what: String, help: impl Into<String>) -> Gap {
    Gap { what, help: help.into(), is_implied: false }
}

/// What the files say of one runner on one platform.
#[derive(Default)]
struct Runner<'a> {
    /// Each different selection, with the first file that has it.
    selections: BTreeMap<&'a Selection, &'a str>,
    /// The label and the line of each scenario that a run was to try, and whether it has a result.
    scenarios: HashMap<(String, u32), bool>,
}

/// All that is missing. No gap means proof, as far as the files can give any: see [`with_less_proof`].
pub fn gaps(streams: &[Stream]) -> BTreeSet<Gap> {
    let mut runners: BTreeMap<Identity, Runner<'_>> = BTreeMap::new();
    let mut targets = BTreeSet::new();
    let mut gaps = BTreeSet::new();
    for stream in streams {
        for run in &stream.runs {
            let whole = &run.plan.whole;
            for selection in &whole.selections {
                runners
                    .entry(selection.runner.clone())
                    .or_default()
                    .selections
                    .entry(selection)
                    .or_insert(&stream.name);
            }
            for (runner, scenario, has_result) in scenarios(stream, run) {
                *runners.entry(runner).or_default().scenarios.entry(scenario).or_default() |= has_result;
            }
            targets.extend(&whole.targets);
            gaps.extend(whole.doubts.iter().map(|doubt| gap(doubt.clone(), "")));
        }
    }
    let has_doubts = !gaps.is_empty();
    let names = Names::new(runners.keys().chain(targets.iter().copied()));
    if runners.is_empty() && targets.is_empty() && !has_doubts {
        gaps.insert(Gap { what: "no file says what was selected".to_owned(), help: String::new(), is_implied: true });
    }
    let present: BTreeSet<_> = runners.keys().map(Identity::of_target).collect();
    let absent = targets.into_iter().filter(|target| !present.contains(target));
    gaps.extend(absent.map(|target| absent_target(target, streams, &names)));
    // A doubt already says why a run could not tell its selection.
    runners.retain(|_, runner| !(has_doubts && runner.selections.is_empty()));
    gaps.extend(runners.iter().filter_map(|(identity, runner)| runner.gap(&names.of(identity))));
    let mut tries = streams.iter().flat_map(|stream| &stream.runs).flat_map(|run| &run.attempts);
    if gaps.is_empty() && tries.all(Vec::is_empty) {
        gaps.insert(Gap { what: "no scenario has a result".to_owned(), help: String::new(), is_implied: true });
    }
    gaps
}

/// The files that do not say what was selected, since an earlier cwt or another Cucumber has written them.
pub fn with_less_proof(streams: &[Stream]) -> Vec<&str> {
    let is_silent = |run: &SavedRun| run.plan.whole.selections.iter().any(|selection| selection.count.is_none());
    streams.iter().filter(|stream| stream.runs.iter().any(is_silent)).map(|stream| stream.name.as_str()).collect()
}

/// The runner, the label and the line of each scenario that a run was to try, and whether it has.
fn scenarios(stream: &Stream, run: &SavedRun) -> impl Iterator<Item = (Identity, (String, u32), bool)> {
    let tests = run.plan.tests.iter().zip(&run.attempts);
    tests.filter(|(test, _)| !test.is_ignored).filter_map(|(test, attempts)| {
        let (suite, source) = run.plan.files.get(test.file)?;
        let identity = &run.plan.suites.get(*suite)?.provenance.identity;
        let label = cwt_plan::names::label(&identity.suite, &stream.sources.get(source)?.path);
        Some((identity.of_runner(), (label, test.line), !attempts.is_empty()))
    })
}

fn absent_target(target: &Identity, streams: &[Stream], names: &Names) -> Gap {
    let suites = streams.iter().flat_map(|stream| &stream.runs).flat_map(|run| &run.plan.suites);
    let present = suites.map(|suite| &suite.provenance).filter(|it| !it.identity.package.is_empty());
    let packages: BTreeSet<_> = present.clone().map(|it| it.identity.package.as_str()).collect();
    let mut flags: String = packages.iter().map(|package| format!(" -p {package}")).collect();
    if packages.contains(target.package.as_str()) {
        // An identity has the program's name. Only the command has the target's, with its hyphens.
        let tests = present.filter_map(|it| it.command.split(' ').skip_while(|word| *word != "--test").nth(1));
        flags.extend(BTreeSet::from_iter(tests).iter().map(|test| format!(" --test {test}")));
    }
    let help = format!(
        "run that target too, with a `message` report; if cargo has stopped before it, pass --no-fail-fast\n\
         under `cargo test` the whole is every cwt target of the workspace; for less, use `cargo cwt test{flags}`"
    );
    gap(format!("there are no results{}", names.of(target)), help)
}

impl Runner<'_> {
    /// `of` names the runner.
    fn gap(&self, of: &dyn Display) -> Option<Gap> {
        let Some((first, first_file)) = self.selections.first_key_value() else {
            return Some(gap(format!("the results{of} do not say what was selected"), ""));
        };
        let differing = |differs: fn(&Selection, &Selection) -> bool, how: &str| {
            let (_, file) = self.selections.iter().find(|(other, _)| differs(first, other))?;
            Some(gap(format!("the results{of} do not fit: {} {how}", both(first_file, file)), SAME_SELECTION))
        };
        if let Some(gap) = differing(|a, b| a.count.is_some() != b.count.is_some(), "are of different releases of cwt")
        {
            return Some(gap);
        }
        let Some(count) = first.count else { return self.gap_in_old_shards(of) };
        differing(|a, b| a.features != b.features, "are of different features")
            .or_else(|| {
                differing(|a, b| (&a.scenarios, a.count) != (&b.scenarios, b.count), "are of different selections")
            })
            .or_else(|| self.missing_scenarios(count, of))
    }

    fn missing_scenarios(&self, count: usize, of: &dyn Display) -> Option<Gap> {
        let extras: HashSet<_> = self.selections.keys().flat_map(|selection| &selection.extras).collect();
        let selected = self.scenarios.iter().filter(|(scenario, _)| !extras.contains(scenario));
        let is_listed = selected.clone().count() == count;
        let found = selected.filter(|(_, has_result)| **has_result).count();
        let what = match count.checked_sub(found) {
            Some(0) => return None,
            Some(1) => format!("1 of the {count} selected scenarios{of} has no result"),
            Some(missing) => format!("{missing} of the {count} selected scenarios{of} have no result"),
            None => return Some(gap(format!("there are results{of} that were not selected"), SAME_SELECTION)),
        };
        if let Some(cause) = self.fault_of_shards() {
            return Some(gap(format!("{what}: {cause}"), "give the file of every shard, all from one split"));
        }
        let stopped = "if a command has stopped at a failure, run it to its end, as with --no-fail-fast";
        let help = match self.shards().next() {
            _ if is_listed => "a run has stopped before its end, as with --fail-fast".to_owned(),
            Some(_) => format!("give every shard the same --durations, or none of them any\n{stopped}"),
            None => format!(
                "a rerun with --failed needs the file of its first run too\n\
                 nextest's --partition needs the file of every partition, and its filters leave scenarios out\n{stopped}"
            ),
        };
        Some(Gap { what, help, is_implied: is_listed })
    }

    /// Version 1 of cwt's notes says only which shard a run is, with a fingerprint of how the shards were dealt.
    fn gap_in_old_shards(&self, of: &dyn Display) -> Option<Gap> {
        let mut shards = self.selections.iter().filter(|(selection, _)| selection.shard.is_some());
        let (first, first_file) = shards.next()?;
        let cause = match shards.find(|(other, _)| other.scenarios != first.scenarios) {
            Some((_, file)) => format!("{} are of different selections or durations", both(first_file, file)),
            None => self.fault_of_shards()?,
        };
        Some(gap(format!("the shards{of} make no whole: {cause}"), ""))
    }

    /// The number of each shard, the number of shards, and the file.
    fn shards(&self) -> impl Iterator<Item = (usize, usize, &str)> {
        self.selections
            .iter()
            .filter_map(|(selection, file)| selection.shard.map(|(index, count)| (index, count, *file)))
    }

    fn fault_of_shards(&self) -> Option<String> {
        let (_, count, file) = self.shards().next()?;
        if let Some((_, other_count, other_file)) = self.shards().find(|(_, other, _)| *other != count) {
            return Some(format!("{file} is one of {count} shards, and {other_file} is one of {other_count}"));
        }
        let missing = (1..=count).filter(|wanted| !self.shards().any(|(index, ..)| index == *wanted));
        let mut names: Vec<_> = missing.take(MAX_NAMED + 1).map(|index| format!("{index}/{count}")).collect();
        if let Some(last) = names.get_mut(MAX_NAMED) {
            *last = "more".to_owned();
        }
        match &names[..] {
            [] => None,
            [one] => Some(format!("shard {one} is missing")),
            [rest @ .., last] => Some(format!("shards {} and {last} are missing", rest.join(", "))),
        }
    }
}

fn both(one: &str, other: &str) -> String {
    if one == other { format!("the runs in {one}") } else { format!("{} and {}", one.min(other), one.max(other)) }
}

/// Names runners and targets with no more words than it takes to tell them apart.
struct Names(BTreeSet<Identity>);

impl Names {
    fn new<'a>(all: impl Iterator<Item = &'a Identity>) -> Self {
        Self(all.cloned().collect())
    }

    /// ` of PACKAGE::TARGET`, with the runner and the platform if there are several.
    fn of(&self, identity: &Identity) -> impl Display {
        fmt::from_fn(move |f| {
            if !identity.to_string().is_empty() {
                write!(f, " of {identity}")?;
            }
            let is_sibling = |other: &&Identity| !other.runner.is_empty() && other.of_target() == identity.of_target();
            if self.0.iter().filter(is_sibling).count() > 1 {
                write!(f, " (runner {})", identity.runner)?;
            }
            let is_elsewhere = |other: &Identity| !other.platform.is_empty() && other.platform != identity.platform;
            if !identity.platform.is_empty() && self.0.iter().any(is_elsewhere) {
                write!(f, " on {}", identity.platform)?;
            }
            Ok(())
        })
    }
}
