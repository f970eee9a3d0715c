//! The latest result of every scenario, however many partial runs have made it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use cwt_results::saved::watch::{Answer, Key, Request, SeenScenario};

use super::agenda::Job;

/// By the targets' names.
pub type Board = BTreeMap<String, Results>;

#[derive(Default)]
pub struct Results {
    pub features: BTreeMap<PathBuf, Feature>,
    definition_files: BTreeSet<PathBuf>,
    /// Whether the target has been run, so that its features are known.
    pub has_run: bool,
    /// The features of a partial run that an error has kept from running. They are part of each one until it is mended.
    pub blocked: BTreeSet<PathBuf>,
    /// Whether an error has kept the last run of everything from starting.
    pub is_broken: bool,
    /// Whether the target has passed without a word to the watch, as one with an older cwt does.
    pub is_silent: bool,
    /// Whether something other than a scenario has failed. Only a run of everything can show that it is mended.
    pub has_fault: bool,
}

#[derive(Default)]
pub struct Feature {
    pub has_error: bool,
    pub scenarios: Vec<SeenScenario>,
}

pub fn has_failed(scenario: &SeenScenario) -> bool {
    scenario.status.is_some_and(|status| status.is_failure())
}

impl Results {
    pub fn scenarios(&self) -> impl Iterator<Item = (&PathBuf, &SeenScenario)> {
        self.features.iter().flat_map(|(path, feature)| feature.scenarios.iter().map(move |scenario| (path, scenario)))
    }

    pub fn has(&self, feature: &Path) -> bool {
        self.features.contains_key(feature) || self.blocked.contains(feature)
    }

    /// Whether it could not start, and a save of these features may have changed that.
    pub fn may_be_mended_by(&self, saved: &BTreeSet<PathBuf>) -> bool {
        self.is_broken && (self.features.is_empty() || saved.iter().any(|feature| self.has(feature)))
    }

    /// Whether a scenario has failed.
    pub fn has_failure(&self) -> bool {
        self.scenarios().any(|(_, scenario)| has_failed(scenario))
    }

    /// Whether something other than a scenario is wrong.
    pub fn has_error(&self) -> bool {
        self.is_broken || self.has_fault || !self.blocked.is_empty() || self.features.values().any(|it| it.has_error)
    }

    /// Whether it has neither a scenario nor an error.
    pub fn is_blank(&self) -> bool {
        self.scenarios().next().is_none() && !self.has_error()
    }

    fn failing_features(&self) -> BTreeSet<PathBuf> {
        self.scenarios().filter(|(_, scenario)| has_failed(scenario)).map(|(path, _)| path.clone()).collect()
    }

    /// The lower it is, the sooner the target runs.
    pub fn rank(&self, edited: &BTreeSet<PathBuf>) -> impl Ord + use<> {
        (self.failing_features().is_empty(), self.definition_files.is_disjoint(edited))
    }

    /// What to ask of the target. `None` means that the job has nothing for it.
    /// `board` has the results of all targets, and `is_full_run_due` says that a whole run will follow.
    pub fn request(&self, job: &Job, board: &Board, is_full_run_due: bool) -> Option<Request> {
        let is_others = |feature: &Path| board.values().any(|results| results.has(feature));
        let part = |features: BTreeSet<PathBuf>, is_settled: &dyn Fn(&SeenScenario) -> bool| {
            let known = features.iter().filter_map(|path| self.features.get(path)).flat_map(|it| &it.scenarios);
            let settled = known.filter(|scenario| is_settled(scenario)).map(|scenario| scenario.key).collect();
            (!features.is_empty()).then_some(Request::Part { features: features.into_iter().collect(), settled })
        };
        match job {
            Job::Build => None,
            Job::All(edited) => Some(Request::All { edited: edited.iter().cloned().collect() }),
            Job::Changed(saved) => {
                // Only the target can say whether a new file is one of its own.
                let own: BTreeSet<_> = saved.iter().filter(|it| self.has(it) || !is_others(it)).cloned().collect();
                let features = if own.is_empty() { own } else { &own | &self.blocked };
                part(features, &|scenario| scenario.status.is_some() || is_full_run_due)
            }
            Job::Failures => part(self.failing_features(), &|scenario| !has_failed(scenario)),
            // A value is written only if every scenario that shares it has compared it, in every target.
            Job::Update => {
                let failing = board.values().flat_map(Self::failing_features);
                part(failing.filter(|feature| self.has(feature)).collect(), &|_| false)
            }
        }
    }

    /// Gives how many scenarios have run. `has_succeeded` is what the program's exit status says.
    pub fn enter(&mut self, request: &Request, answers: Vec<Answer>, has_succeeded: bool) -> usize {
        let is_broken = answers.iter().any(|answer| answer.is_broken);
        let seen = || answers.iter().flat_map(|answer| &answer.features);
        let is_explained = is_broken || seen().any(|it| it.has_error || it.scenarios.iter().any(has_failed));
        let has_fault =
            answers.is_empty() || answers.iter().any(|answer| answer.has_fault) || !(has_succeeded || is_explained);
        let ran = seen().flat_map(|it| &it.scenarios).filter(|scenario| scenario.status.is_some()).count();
        (self.has_run, self.is_silent) = (true, has_succeeded && answers.is_empty());
        match request {
            Request::All { .. } => {
                (self.is_broken, self.has_fault) = (is_broken || answers.is_empty(), has_fault);
                self.blocked.clear();
            }
            Request::Part { features, .. } if is_broken || answers.is_empty() => {
                self.has_fault |= has_fault;
                self.blocked.extend(features.iter().cloned());
            }
            Request::Part { features, .. } => {
                self.has_fault |= has_fault;
                self.blocked.retain(|path| !features.contains(path));
            }
        }
        self.replace_features(request, answers);
        ran
    }

    /// What has passed proves nothing about a new build. A failure stays in view until it has run again.
    pub fn forget_passes(&mut self) {
        let scenarios = self.features.values_mut().flat_map(|feature| &mut feature.scenarios);
        scenarios.filter(|scenario| !has_failed(scenario)).for_each(|scenario| scenario.status = None);
    }

    /// Learns which scenarios there are, but takes no result: one that was cut short says nothing.
    pub fn enter_cancelled(&mut self, request: &Request, mut answers: Vec<Answer>) {
        if matches!(request, Request::All { .. }) {
            let features = answers.iter_mut().flat_map(|answer| &mut answer.features);
            features.flat_map(|feature| &mut feature.scenarios).for_each(|scenario| scenario.status = None);
            self.enter(request, answers, true);
            (self.is_broken, self.is_silent, self.has_fault) = (false, false, false);
        }
    }

    /// A scenario that has not run this time keeps its status, wherever it has moved to.
    fn replace_features(&mut self, request: &Request, answers: Vec<Answer>) {
        if answers.is_empty() || answers.iter().any(|answer| answer.is_broken) {
            // They have to be watched, to see them mended.
            let seen = answers.into_iter().flat_map(|answer| answer.features);
            return seen.for_each(|feature| _ = self.features.entry(feature.path).or_default());
        }
        let is_replaced = |path: &PathBuf, _: &mut Feature| match request {
            Request::All { .. } => true,
            Request::Part { features, .. } => features.contains(path),
        };
        let old = self.features.extract_if(.., is_replaced).flat_map(|(_, feature)| feature.scenarios);
        let earlier: HashMap<Key, _> = old.map(|scenario| (scenario.key, scenario.status)).collect();
        for answer in answers {
            self.definition_files.extend(answer.definition_files);
            for seen in answer.features {
                let feature = self.features.entry(seen.path).or_default();
                feature.has_error |= seen.has_error;
                feature.scenarios.extend(seen.scenarios.into_iter().map(|scenario| SeenScenario {
                    status: scenario.status.or_else(|| *earlier.get(&scenario.key)?),
                    ..scenario
                }));
            }
        }
    }
}
