//! `--mutate`: looks for proof that each `Then` can fail. docs/mutating.md has the rules.
//!
//! Once a suite's scenarios have run, the dispatcher asks the [`Search`] for a round of trials, runs them as it runs
//! scenarios, and hands back how each went. It asks again until no trial is left. Nothing here does I/O.

mod changes;
mod contexts;
mod findings;
mod log;
mod part;
mod proof;
mod subject;
mod suite;
mod trial;
mod values;
mod vocabulary;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use cwt_plan::Plan;
use cwt_project::options::Mutate;
use cwt_reports::Notice;
use cwt_results::ledger::Ledger;
use cwt_results::record::Attempt;
use cwt_vm::Resolver;

use self::changes::Changes;
use self::findings::Reporter;
use self::log::Log;
use self::proof::{Evidence, Prover};
use self::subject::Subject;
use self::suite::PassedSuite;
pub use self::trial::{Instructions, Trial};
use self::vocabulary::Vocabulary;

/// The search in one suite.
pub struct Search {
    mutate: Mutate,
    suite: PassedSuite,
    /// `None` while the suite's own scenarios are running.
    open: Option<Open>,
    log: Log,
    subjects_done: usize,
    trials_done: usize,
}

struct Open {
    /// Those that are not settled yet, each with what is known of its parts.
    subjects: Vec<(Subject, Vec<Option<Evidence>>)>,
    vocabulary: Vocabulary,
}

impl Open {
    fn new(suite: &PassedSuite, mutate: Mutate) -> Self {
        let vocabulary = Vocabulary::of(suite);
        let unexamined = |subject: Subject| {
            let parts = vec![None; subject.parts.len()];
            (subject, parts)
        };
        let subjects = subject::subjects(Changes { suite, vocabulary: &vocabulary }, mutate);
        Self { subjects: subjects.into_iter().map(unexamined).collect(), vocabulary }
    }
}

impl Search {
    pub fn new(mutate: Mutate, plan: Arc<Plan>, resolver: Arc<Resolver>) -> Self {
        let suite = PassedSuite::new(plan, resolver);
        Self { mutate, suite, open: None, log: Log::default(), subjects_done: 0, trials_done: 0 }
    }

    /// Takes the tries of a scenario that has ended.
    pub fn enter_scenario(&mut self, position: usize, attempts: &[Attempt]) {
        self.suite.enter(position, attempts);
    }

    /// Enters what is settled in the ledger, and gives the next trials by their scenario. None means that all is settled.
    pub fn next_round(&mut self, ledger: &mut Ledger) -> BTreeMap<usize, VecDeque<Trial>> {
        let Self { mutate, suite, log, .. } = self;
        let Open { subjects, vocabulary } = self.open.get_or_insert_with(|| Open::new(suite, *mutate));
        ledger.checks.get_or_insert_default().is_by_step = *mutate == Mutate::Steps;
        subjects.retain_mut(|(subject, settled)| {
            let Some(conclusion) = Prover { changes: Changes { suite, vocabulary }, log }.examine(subject, settled)
            else {
                return true;
            };
            Reporter { suite, subject, mutate: *mutate }.enter(conclusion, ledger);
            self.subjects_done += 1;
            false
        });
        let mut round: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
        for trial in log.begin_round() {
            round.entry(trial.scenario).or_default().push_back(trial);
        }
        round
    }

    pub fn instructions(&self, trial: &Trial) -> Instructions {
        Instructions { mutation: trial.mutation.clone(), patience: self.suite.patience(trial.scenario) }
    }

    pub fn time_limit(&self, scenario: usize) -> Duration {
        self.suite.time_limit(scenario)
    }

    /// `has_strays` says that test code has failed on another thread meanwhile.
    pub fn enter_trial(&mut self, trial: Trial, attempt: &Attempt, has_strays: bool) {
        let verdict = trial.judge(attempt, has_strays);
        self.log.enter(trial, verdict);
        self.trials_done += 1;
    }

    /// Whether the suite's own scenarios are over, and trials have begun.
    pub fn has_begun(&self) -> bool {
        self.open.is_some()
    }

    pub fn progress(&self) -> Notice {
        let open = self.open.as_ref().map_or(0, |open| open.subjects.len());
        Notice::Mutating { done: self.subjects_done, total: self.subjects_done + open, trials: self.trials_done }
    }
}
