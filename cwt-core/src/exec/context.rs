//! One attempt at one scenario: builds state, calls functions, and passes events on.

use std::any::Any;
use std::sync::Arc;

use super::call::Supplied;
use super::registered::{Body, FixtureBody, Need, StepFunction};
use super::state::Value;
use super::{Call, Environment, Interrupt, Notes, Scenario, State, StrayId, panics, strays};
use crate::argument::Step;
use crate::definition::{Function, HookKind};
use crate::event::Event;
use crate::lock;
use crate::outcome::{Cause, Detail, Outcome, Status};
use crate::plan::{Action, Header, Match};
use crate::step_table::{Capture, HookId};

/// A value to drop, and what to call it if that fails.
type Named = (&'static str, Box<dyn Any>);

/// What an engine runs a scenario with.
pub struct Context<'a> {
    /// What the whole run shares.
    pub environment: &'a Environment,
    state: &'a mut State,
    interrupt: &'a Interrupt,
    sink: &'a mut dyn FnMut(Event),
    scenario: Option<Scenario>,
    notes: Arc<Notes>,
    /// The inbox of an enclosing scenario, when a step runs a crosscheck of its own.
    outer_notes: Option<Arc<Notes>>,
    is_cleanup: bool,
    /// Stray failures before this one cannot be this scenario's.
    first_stray: StrayId,
    /// The panics that this scenario has allowed.
    allowances: Vec<Arc<str>>,
}

impl<'a> Context<'a> {
    /// A context that keeps its values in `state` and hands each event to `sink`.
    pub fn new(
        environment: &'a Environment,
        state: &'a mut State,
        interrupt: &'a Interrupt,
        sink: &'a mut dyn FnMut(Event),
    ) -> Self {
        let notes = Arc::<Notes>::default();
        let outer_notes = Notes::replace_current(Some(Arc::clone(&notes)));
        Self {
            environment,
            state,
            interrupt,
            sink,
            scenario: None,
            notes,
            outer_notes,
            is_cleanup: false,
            first_stray: strays::next_id(),
            allowances: Vec::new(),
        }
    }

    /// Passes an event on.
    pub fn emit(&mut self, event: Event) {
        (self.sink)(event);
    }

    /// Begins a scenario.
    pub fn enter(&mut self, header: Arc<Header>) {
        self.emit(Event::Entered(Arc::clone(&header)));
        self.scenario = Some(Scenario { header, status: Status::Passed, notes: Arc::clone(&self.notes) });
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
            scenario.status = scenario.status.max(outcome.status);
        }
    }

    /// Calls a hook. A step hook is given its step.
    pub fn call_hook(&mut self, id: HookId, step: Option<&Step>) -> Outcome {
        let hook = self.environment.library.hooks[id.0 as usize];
        if step.is_some() {
            self.emit(Event::StepHook(id));
        }
        self.is_cleanup = hook.definition.kind.is_after();
        let outcome = self.call(&hook.definition.function, hook.needs, hook.body, step, &[]).err();
        self.conclude(outcome, hook.definition.kind == HookKind::Before)
    }

    /// Calls the function that a step resolved to.
    pub fn call_step(&mut self, step: &Step, found: &Match) -> Outcome {
        let callee = self.environment.library.steps[found.definition.0 as usize];
        self.is_cleanup = false;
        let outcome = match untaken_argument(callee, step) {
            Some(detail) => Some(Outcome::failed(detail)),
            None => {
                self.call(&callee.definition.function, callee.needs, callee.body, Some(step), &found.captures).err()
            }
        };
        self.conclude(outcome, false)
    }

    /// Drops the state, newest first.
    pub fn teardown(&mut self) {
        if self.state.is_empty() {
            return;
        }
        self.drop_each(&mut |context| {
            let slot = context.state.remove_newest()?;
            Some((slot.name, Box::new(slot)))
        });
    }

    /// Drops the run fixtures, newest first.
    pub fn drop_run_fixtures(&mut self) {
        self.drop_each(&mut |context| {
            // The listener hears of a drop only when it has ended, since it may never end.
            context.environment.announce_fixtures();
            let (name, value) = context.environment.take_run_fixture()?;
            Some((name, Box::new(value)))
        });
    }

    fn drop_each(&mut self, next: &mut dyn FnMut(&mut Self) -> Option<Named>) {
        self.emit(Event::Started(Action::Teardown));
        self.is_cleanup = true;
        let mut outcome = Outcome::of(Status::Passed);
        while let Some((name, value)) = next(self) {
            let mut value = Some(value);
            outcome.merge(within(self.guarded(&mut || drop(value.take())), || format!("in the drop of `{name}`")));
        }
        let outcome = self.conclude(Some(outcome), false);
        self.finish(outcome);
    }

    /// Adds to a function's own result what it left in the inbox, and any interruption.
    fn conclude(&mut self, result: Option<Outcome>, may_ignore: bool) -> Outcome {
        let mut outcome = self.empty_inbox(self.scenario.is_none(), |event| event);
        if let Some(mut result) = result {
            result.details.iter_mut().for_each(|failure| strays::claim(failure, self.first_stray));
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
    fn empty_inbox(&mut self, is_for_whole_run: bool, mark: fn(Event) -> Event) -> Outcome {
        let Some(mut news) = self.notes.take() else { return Outcome::of(Status::Passed) };
        news.events.into_iter().map(mark).for_each(&mut *self.sink);
        if is_for_whole_run {
            lock(&self.environment.allowances).append(&mut news.allowances);
        }
        self.allowances.append(&mut news.allowances);
        news.outcome
    }

    fn call<T>(
        &mut self,
        function: &Function,
        needs: &[Need],
        body: Body<T>,
        step: Option<&Step>,
        captures: &[Capture],
    ) -> Result<T, Outcome> {
        for need in needs {
            if !self.state.has(need.id) {
                self.build(need)?;
            }
        }
        let (executor, interrupt, is_cleanup) = (self.environment.executor, self.interrupt, self.is_cleanup);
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
        let outcome = self.guarded(&mut || result = Some(body(&call)));
        match result {
            Some(Ok(value)) => Ok(value),
            Some(Err(detail)) => Err(Outcome::failed(Detail { place: Some(function.place.to_string()), ..detail })),
            None => Err(outcome),
        }
    }

    /// Calls a run fixture. What it leaves in the inbox is its own, and not this scenario's.
    fn call_once<T>(&mut self, function: &Function, needs: &[Need], body: Body<T>) -> (Option<T>, Outcome) {
        let earlier = self.empty_inbox(self.scenario.is_none(), |event| event);
        let result = self.call(function, needs, body, None, &[]);
        let mut outcome = self.empty_inbox(true, |event| match event {
            Event::Attached(attachment) => Event::AttachedOnce(attachment),
            other => other,
        });
        self.notes.add(|news| news.outcome.merge(earlier));
        (result.map_err(|failure| outcome.merge(failure)).ok(), outcome)
    }

    fn build(&mut self, need: &Need) -> Result<(), Outcome> {
        let environment = self.environment;
        let built = match (environment.library.fixture_for(need.id), need.default) {
            (Some((number, _)), _) if need.is_optional => Ok(environment.built_fixture(number).map(Value::Shared)),
            (Some((number, fixture)), _) => match fixture.body {
                FixtureBody::Scenario(body) => {
                    self.call(&fixture.function, fixture.needs, body, None, &[]).map(Value::Own).map(Some)
                }
                FixtureBody::Run(body) => environment
                    .run_fixture(number, || self.call_once(&fixture.function, fixture.needs, body))
                    .map(Value::Shared)
                    .map(Some),
            },
            (None, Some(default)) if !need.is_optional => {
                let mut value = None;
                let outcome = self.guarded(&mut || value = Some(Value::Own(default())));
                if outcome.is_passed() { Ok(value) } else { Err(outcome) }
            }
            (None, _) => Ok(None),
        };
        if let Some(value) = built.map_err(|outcome| within(outcome, || format!("while building `{}`", need.name)))? {
            self.state.insert(need.id, need.name, value);
        }
        Ok(())
    }

    fn guarded(&self, work: &mut dyn FnMut()) -> Outcome {
        self.interrupt.halt_if_abandoned();
        panics::catch(self.environment.executor, work)
    }
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        Notes::replace_current(self.outer_notes.take());
    }
}

/// Says what was going on when a failure happened.
fn within(mut outcome: Outcome, activity: impl Fn() -> String) -> Outcome {
    for detail in outcome.details.iter_mut().filter(|detail| detail.cause != Cause::Note) {
        detail.message = format!("{}: {}", activity(), detail.message);
    }
    outcome
}

/// A table that nothing reads would let its step pass whatever the table says.
fn untaken_argument(callee: &StepFunction, step: &Step) -> Option<Detail> {
    let borrows = |wanted| {
        callee
            .needs
            .iter()
            .filter_map(|need| Supplied::of(need.id))
            .any(|supplied| supplied == wanted || supplied == Supplied::Step)
    };
    let (what, type_name) = if step.table.is_some() && !callee.takes_table && !borrows(Supplied::Table) {
        ("table", "Table")
    } else if step.doc_string.is_some() && !callee.takes_doc_string && !borrows(Supplied::DocString) {
        ("doc string", "DocString")
    } else {
        return None;
    };
    let definition = &callee.definition;
    let message =
        format!("nothing reads this step's {what}: give `{}` a `cwt::{type_name}` parameter", definition.function.name);
    Some(Detail { place: Some(definition.function.place.to_string()), ..Detail::new(Cause::Argument, message) })
}
