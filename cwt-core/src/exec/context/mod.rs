//! One attempt at one scenario: builds state, calls functions, and passes events on.

mod arguments;
mod hosted;
mod values;
mod within;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

pub use self::values::Lifetime;
use super::registered::{Callable, Need, StepFunction};
use super::{Call, Environment, Interrupt, Notes, Scenario, State, StrayId, panics, strays};
use crate::argument::{Step, Updatable, misfits};
use crate::definition::{Function, HookKind};
use crate::event::Event;
use crate::gherkin::policy_tag::PolicyTag;
use crate::outcome::{Cause, Detail, Outcome, Status};
use crate::plan::{CaseSteps, Header, Match, PlannedStep};
use crate::step_table::{Captures, HookId};

/// What an engine runs a scenario with.
pub struct Context<'a> {
    /// What the whole run shares.
    pub environment: &'a Environment,
    /// In a trial of `--mutate`, the longest that a step with `within` waits. A trial's failures need no backtraces.
    pub patience: Option<Duration>,
    state: &'a mut State,
    interrupt: &'a Interrupt,
    sink: &'a mut dyn FnMut(Event),
    scenario: Option<Scenario>,
    notes: Arc<Notes>,
    /// The inbox of an enclosing scenario, when a step runs a crosscheck of its own.
    outer_notes: Option<Arc<Notes>>,
    is_cleanup: bool,
    is_expected_to_fail: bool,
    /// Stray failures before this one cannot be this scenario's.
    first_stray: StrayId,
}

impl<'a> Context<'a> {
    /// A context that keeps its values in `state` and hands each event to `sink`.
    pub fn new(
        environment: &'a Environment,
        state: &'a mut State,
        interrupt: &'a Interrupt,
        sink: &'a mut dyn FnMut(Event),
    ) -> Self {
        let notes = Arc::new(Notes::new(&environment.library.table, interrupt));
        let outer_notes = Notes::replace_current(Some(Arc::clone(&notes)));
        Self {
            environment,
            patience: None,
            state,
            interrupt,
            sink,
            scenario: None,
            notes,
            outer_notes,
            is_cleanup: false,
            is_expected_to_fail: false,
            first_stray: strays::next_id(),
        }
    }

    /// Passes an event on.
    pub fn emit(&mut self, event: Event) {
        (self.sink)(event);
    }

    /// Begins a scenario.
    pub fn enter(&mut self, header: Arc<Header>, steps: CaseSteps) {
        self.emit(Event::Entered(Arc::clone(&header)));
        self.is_expected_to_fail =
            header.tags.iter().any(|tag| matches!(PolicyTag::read(tag), Some(Ok(PolicyTag::ExpectFail(_)))));
        self.scenario =
            Some(Scenario { header, steps, status: Status::Passed, failure: None, notes: Arc::clone(&self.notes) });
    }

    /// Says what the engine makes of the step that it has come to, if anything listens for that.
    pub fn reach(&mut self, step: &PlannedStep) {
        if self.environment.reports_steps {
            self.emit(Event::Reached(Box::new(step.clone())));
        }
    }

    /// Ends the current action.
    pub fn finish(&mut self, outcome: Outcome) {
        self.note_status(&outcome);
        self.emit(Event::Finished(outcome));
    }

    fn note_status(&mut self, outcome: &Outcome) {
        if !outcome.is_passed()
            && let Some(scenario) = &mut self.scenario
        {
            scenario.note(outcome);
        }
    }

    /// Calls a hook. A step hook is given its step.
    pub fn call_hook(&mut self, id: HookId, step: Option<&Step>) -> Outcome {
        let hook = self.environment.library.hooks[id.0 as usize];
        if step.is_some() {
            self.emit(Event::StepHook(id));
        }
        self.is_cleanup = hook.definition.kind.is_after();
        let outcome = self.call(&hook.definition.function, hook.needs, hook.body, step, &Captures::NONE).err();
        let outcome = self.conclude(outcome, hook.definition.kind == HookKind::Before);
        match step {
            None => outcome,
            // It is about to become a part of its step's outcome.
            Some(_) if self.is_expected_to_fail => outcome.of_set_up().unexcused(),
            Some(_) => outcome.of_set_up(),
        }
    }

    /// Calls the function that a step resolved to.
    pub fn call_step(&mut self, PlannedStep { step, keyword, .. }: &PlannedStep, found: &Match) -> Outcome {
        let callee = self.environment.library.steps[found.definition.0 as usize];
        self.is_cleanup = false;
        // What a scenario that is expected to fail says is right, and the product is wrong, so it is never updated.
        let is_updatable = self.environment.is_updating && !self.is_expected_to_fail;
        let _updatable = if is_updatable { Some(Updatable::begin(step)) } else { None };
        if step.arguments.is_some() {
            return self.call_with_arguments(callee, step, *keyword, &found.captures);
        }
        self.call_and_conclude(callee, step, &found.captures)
    }

    fn call_and_conclude(&mut self, callee: &StepFunction, step: &Step, captures: &Captures) -> Outcome {
        let result = if self.is_expected_to_fail {
            self.call_apart_from_fixtures(callee, step, captures)
        } else {
            self.call_function(callee, step, captures)
        };
        self.conclude(result.err(), false)
    }

    /// Keeps all that comes of the step's fixtures apart from what comes of its function, which alone is excused.
    fn call_apart_from_fixtures(
        &mut self,
        callee: &StepFunction,
        step: &Step,
        captures: &Captures,
    ) -> Result<(), Outcome> {
        let built = self.build_all(callee.needs);
        let of_fixtures = self.conclude(built.err(), false);
        if !of_fixtures.is_passed() {
            return Err(of_fixtures.unexcused());
        }
        // If the thread is abandoned or its process is killed, nothing else tells where it was.
        self.emit(Event::InStepFunction(true));
        let result = self.call_function(callee, step, captures);
        self.emit(Event::InStepFunction(false));
        result
    }

    fn call_function(&mut self, callee: &StepFunction, step: &Step, captures: &Captures) -> Result<(), Outcome> {
        match callee.definition.within {
            Some(limit) => self.call_within(limit.min(self.patience.unwrap_or(limit)), callee, step, captures),
            None => self.call(&callee.definition.function, callee.needs, callee.body, Some(step), captures),
        }
    }

    /// What a wait asks now and then, to learn whether it must end.
    fn interruption(&self) -> impl Fn() -> Option<Detail> + use<'a> {
        let interrupt = self.interrupt;
        let is_cleanup = self.is_cleanup;
        move || interrupt.take(is_cleanup)
    }

    /// Adds to a function's own result what it left in the inbox, and any interruption.
    fn conclude(&mut self, result: Option<Outcome>, may_ignore: bool) -> Outcome {
        let mut outcome = self.empty_inbox(|event| event);
        if let Some(mut result) = result {
            result.details.iter_mut().for_each(misfits::classify);
            outcome.merge(result);
        }
        if matches!(outcome.status, Status::Ignored) && !may_ignore {
            outcome = Outcome::failed(Detail::new(
                Cause::Error,
                "`ignore!()` works only in a `#[before]` hook: use `skip!()` here",
            ));
        }
        if let Some(reason) = self.interrupt.take(self.is_cleanup) {
            outcome.merge(Outcome::failed(reason));
        }
        self.note_status(&outcome);
        outcome
    }

    /// Passes on the events in the inbox, and gives what its checks and calls of `skip!` come to.
    fn empty_inbox(&mut self, mark: fn(Event) -> Event) -> Outcome {
        let Some(pending) = self.notes.take() else { return Outcome::of(Status::Passed) };
        pending.events.into_iter().map(mark).for_each(&mut *self.sink);
        pending.outcome
    }

    fn call<T>(
        &mut self,
        function: &Function,
        needs: &[Need],
        body: &dyn Callable<T>,
        step: Option<&Step>,
        captures: &Captures,
    ) -> Result<T, Outcome> {
        self.build_all(needs)?;
        let executor = self.environment.executor;
        let interrupt = self.interrupt;
        let is_cleanup = self.is_cleanup;
        self.notes.is_cleanup.store(is_cleanup, Ordering::Relaxed);
        let call = Call {
            state: self.state,
            scenario: self.scenario.as_ref(),
            step,
            captures,
            executor,
            interrupt,
            is_cleanup,
        };
        let mut result = None;
        let outcome = self.guarded(&mut || result = Some(body.call(&call)));
        match result {
            Some(Ok(value)) => Ok(value),
            Some(Err(detail)) => {
                let mut failure = Detail { place: Some(function.place.to_string()), ..detail };
                strays::claim(&mut failure, self.first_stray);
                // An error that is returned has left its substep by now.
                self.notes.add(|pending| {
                    failure
                        .message
                        .extend(pending.last_substep.iter().map(|it| format!("\nthe last substep was: {it}")));
                });
                Err(Outcome::failed(failure))
            }
            None => Err(outcome),
        }
    }

    fn guarded(&self, work: &mut dyn FnMut()) -> Outcome {
        self.interrupt.halt_if_abandoned();
        let mut outcome = panics::catch(self.environment.executor, self.patience.is_none(), work);
        for failure in &mut outcome.details {
            strays::claim(failure, self.first_stray);
        }
        outcome
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        Notes::replace_current(self.outer_notes.take());
    }
}
