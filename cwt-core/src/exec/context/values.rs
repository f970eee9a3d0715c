//! Building the values that functions ask for, and dropping them.

use std::sync::Arc;

use super::Context;
use crate::event::Event;
use crate::exec::registered::{Body, Closure, FixtureBody, FixtureFunction, Need};
use crate::exec::shared::Key;
use crate::exec::state::Value;
use crate::outcome::{Cause, Outcome, Status};
use crate::plan::Action;
use crate::step_table::Captures;

/// Which shared fixtures to drop.
#[derive(Clone, Copy)]
pub enum Lifetime<'a> {
    /// Those of the feature in this file.
    Feature(&'a str),
    /// Those of any feature, which are left if the run has stopped early.
    AnyFeature,
    /// Those of the run.
    Run,
}

impl Context<'_> {
    /// Builds what is missing of the values that a function takes.
    pub(super) fn build_all(&mut self, needs: &[Need]) -> Result<(), Outcome> {
        for need in needs {
            let id = need.key.id();
            if !self.state.has(id) {
                let built = self
                    .build(need)
                    .map_err(|failure| during(failure, || format!("while building `{}`", need.name)).of_set_up());
                if let Some(value) = built? {
                    self.state.insert(id, need.name, value);
                }
            }
        }
        Ok(())
    }

    fn build(&mut self, need: &Need) -> Result<Option<Value>, Outcome> {
        let environment = self.environment;
        let Some((number, fixture)) = environment.library.fixture_for(need.key) else {
            let (Some(default), false) = (need.default, need.is_optional) else { return Ok(None) };
            let mut value = None;
            let outcome = self.guarded(&mut || value = Some(Value::Own(default())));
            return if outcome.is_passed() { Ok(value) } else { Err(outcome) };
        };
        let scenario = self.scenario.as_ref().filter(|_| matches!(fixture.body, FixtureBody::Feature(_)));
        let key = Key {
            number,
            name: fixture.function.name,
            feature: scenario.map(|scenario| Arc::clone(&scenario.header.path)),
            is_handle: matches!(fixture.body, FixtureBody::Hosted(_)),
        };
        let shared = match fixture.body {
            FixtureBody::Scenario(_) if need.is_optional => None,
            FixtureBody::Scenario(body) => {
                return self
                    .call(&fixture.function, fixture.needs, &Closure(body), None, &Captures::NONE)
                    .map(Value::Own)
                    .map(Some);
            }
            _ if need.is_optional => environment.fixtures.get(&key),
            FixtureBody::Feature(body) | FixtureBody::Run(body) => {
                Some(environment.fixtures.get_or_build(&key, self.interruption(), || self.call_once(fixture, body))?)
            }
            FixtureBody::Hosted(body) => Some(self.fetch_handle(&key, fixture, body)?),
        };
        Ok(shared.map(Value::Shared))
    }

    /// Calls a shared fixture. What it leaves in the inbox is its own, and not this scenario's.
    pub(super) fn call_once<T>(&mut self, fixture: &FixtureFunction, body: Body<T>) -> (Option<T>, Outcome) {
        let earlier = self.empty_inbox(|event| event);
        let executor = self.environment.executor;
        let mut result = None;
        executor.outside_scenario(&mut || {
            result = Some(self.call(&fixture.function, fixture.needs, &Closure(body), None, &Captures::NONE))
        });
        let result = result.expect("the executor does the work");
        let mut outcome = self.empty_inbox(|event| match event {
            Event::Attached(attachment) => Event::AttachedOnce(attachment),
            other => other,
        });
        self.notes.add(|pending| pending.outcome.merge(earlier));
        (result.map_err(|failure| outcome.merge(failure)).ok(), outcome)
    }

    /// Drops the state, newest first.
    pub fn teardown(&mut self) {
        if !self.state.is_empty() {
            self.drop_each(Action::Teardown, &|context| {
                let slot = context.state.remove_newest()?;
                let name = slot.name;
                Some(during(context.drop_value(slot), || format!("in the drop of `{name}`")))
            });
        }
    }

    /// Drops shared fixtures, newest first.
    pub fn drop_shared(&mut self, lifetime: Lifetime<'_>) {
        let fits = |key: &Key| match lifetime {
            Lifetime::Feature(path) => key.feature.as_deref() == Some(path),
            Lifetime::AnyFeature => key.feature.is_some(),
            Lifetime::Run => key.feature.is_none(),
        };
        let action = if matches!(lifetime, Lifetime::Run) { Action::Teardown } else { Action::FeatureTeardown };
        self.drop_each(action, &|context| {
            let (key, value) = context.environment.fixtures.take(&fits)?;
            let outcome = context.drop_value(value);
            context.environment.fixtures.dropped(&key);
            let owner = || key.feature.as_ref().map_or(String::new(), |path| format!(" for {path}"));
            Some(during(outcome, || format!("in the drop of `{}`{}", key.name, owner())))
        });
    }

    fn drop_each(&mut self, action: Action, drop_next: &dyn Fn(&mut Self) -> Option<Outcome>) {
        self.emit(Event::Started(action));
        self.is_cleanup = true;
        let mut outcome = Outcome::of(Status::Passed);
        while let Some(next) = drop_next(self) {
            outcome.merge(next);
        }
        let outcome = self.conclude(Some(outcome), false);
        self.finish(outcome);
    }

    fn drop_value<T>(&self, value: T) -> Outcome {
        let mut value = Some(value);
        self.guarded(&mut || drop(value.take()))
    }
}

/// Says what was going on when a failure happened.
fn during(mut outcome: Outcome, activity: impl Fn() -> String) -> Outcome {
    if !outcome.is_passed() {
        for detail in outcome.details.iter_mut().filter(|detail| detail.cause != Cause::Note) {
            detail.message = format!("{}: {}", activity(), detail.message);
        }
    }
    outcome
}
