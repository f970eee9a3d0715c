//! The scenarios of one suite that have passed, which are what the search has to work with.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::definition::StepDefinition;
use cwt_core::outcome::Status;
use cwt_core::plan::{Action, Case, PlannedStep};
use cwt_core::step_table::DefinitionId;
use cwt_plan::{Plan, Test};
use cwt_results::record::Attempt;
use cwt_vm::Resolver;

/// What a changed scenario may take beyond a multiple of its time, and a step with `within` beyond a multiple of its wait.
const SPARE_TIME: Duration = Duration::from_secs(2);
const SPARE_WAIT: Duration = Duration::from_millis(100);

/// A step of a scenario, each by its position.
#[derive(Clone, Copy, PartialEq)]
pub struct Use {
    pub scenario: usize,
    pub step: usize,
}

/// How a scenario has passed.
struct Pass {
    duration: Duration,
    /// The longest of its steps with `within`.
    longest_wait: Duration,
    is_flaky: bool,
}

pub struct PassedSuite {
    pub plan: Arc<Plan>,
    pub resolver: Arc<Resolver>,
    /// By position in the plan.
    passes: BTreeMap<usize, Pass>,
    /// The time of each file's longest pass, which is likely to be the one that has built its fixtures.
    longest: BTreeMap<usize, Duration>,
}

impl PassedSuite {
    pub fn new(plan: Arc<Plan>, resolver: Arc<Resolver>) -> Self {
        Self { plan, resolver, passes: BTreeMap::new(), longest: BTreeMap::new() }
    }

    /// Takes the tries of a scenario that has ended.
    pub fn enter(&mut self, scenario: usize, attempts: &[Attempt]) {
        let Some(last) = attempts.last().filter(|last| last.status == Status::Passed) else { return };
        let waits = last.actions.iter().filter(|result| {
            matches!(result.action, Action::Step(step) if self.definition(Use { scenario, step: step as usize }).within.is_some())
        });
        let longest_wait = waits.map(|result| result.duration()).max().unwrap_or_default();
        let longest = self.longest.entry(self.plan.tests[scenario].id.file).or_default();
        *longest = last.duration().max(*longest);
        self.passes.insert(scenario, Pass { duration: last.duration(), longest_wait, is_flaky: attempts.len() > 1 });
    }

    /// In the order of the plan.
    pub fn scenarios(&self) -> impl Iterator<Item = usize> {
        self.passes.keys().copied()
    }

    pub fn steps_of(&self, scenario: usize) -> impl DoubleEndedIterator<Item = Use> + use<> {
        (0..self.case(scenario).steps.len()).map(move |step| Use { scenario, step })
    }

    pub fn then_steps(&self) -> impl Iterator<Item = Use> {
        self.scenarios().flat_map(|scenario| self.steps_of(scenario)).filter(|it| self.is_then(*it))
    }

    pub fn is_then(&self, it: Use) -> bool {
        self.definition(it).answers_then(self.step(it).keyword)
    }

    /// It must have passed, and at its first try, since a flaky scenario's failure would prove nothing.
    pub fn may_change(&self, scenario: usize) -> bool {
        self.passes.get(&scenario).is_some_and(|pass| !pass.is_flaky) && !self.test(scenario).policy.is_never_mutated
    }

    /// It orders scenarios. Times count only coarsely, so that each run of a suite makes the same trials.
    pub fn cost(&self, scenario: usize) -> (Option<u32>, usize) {
        (self.passes[&scenario].duration.as_secs().checked_ilog2(), self.case(scenario).steps.len())
    }

    /// How long a step with `within` waits in a trial. It is the same for the control, which shows that it is enough.
    pub fn patience(&self, scenario: usize) -> Duration {
        2 * self.passes[&scenario].longest_wait + SPARE_WAIT
    }

    /// A change may make a scenario wait for ever, so a trial always has a limit.
    pub fn time_limit(&self, scenario: usize) -> Duration {
        let limit = 5 * self.longest[&self.test(scenario).id.file] + SPARE_TIME;
        self.test(scenario).policy.timeout.map_or(limit, |own| own.min(limit))
    }

    pub fn test(&self, scenario: usize) -> &Test {
        &self.plan.tests[scenario]
    }

    pub fn case(&self, scenario: usize) -> &Case {
        self.plan.case(self.test(scenario))
    }

    pub fn step(&self, it: Use) -> &PlannedStep {
        &self.case(it.scenario).steps[it.step]
    }

    /// Every step of a scenario that has passed has one definition.
    pub fn definition_id(&self, it: Use) -> DefinitionId {
        self.step(it).resolution.matches()[0].definition
    }

    pub fn definition(&self, it: Use) -> &'static StepDefinition {
        self.resolver.table.step(self.definition_id(it))
    }
}
