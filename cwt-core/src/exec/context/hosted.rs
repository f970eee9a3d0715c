//! The two ends of a hosted fixture: starting it, and fetching its handle.

use std::sync::mpsc::RecvTimeoutError;

use super::Context;
use crate::event::Event;
use crate::exec::hosted::{Answer, Recipe};
use crate::exec::interrupt::POLL;
use crate::exec::registered::{FixtureBody, FixtureFunction, HostedBody};
use crate::exec::shared::{Key, Shared};
use crate::exec::state::Value;
use crate::outcome::{Cause, Detail, Outcome, Status};

impl Context<'_> {
    /// Calls a hosted fixture, and gives its serialized handle. The owner joins the state, so that
    /// [`teardown`](Self::teardown) drops it, also if a check has failed on the way.
    pub fn start_hosted(&mut self, recipe: &Recipe) -> Result<Vec<u8>, Outcome> {
        let fixture = recipe.fixture();
        let FixtureBody::Hosted(body) = fixture.body else { unreachable!("only a hosted fixture has a recipe") };
        let (pair, mut outcome) = self.call_once(fixture, body.start);
        let mut handle = None;
        outcome.merge(self.guarded(&mut || handle = pair.as_deref().map(body.write_handle)));
        if let Some(pair) = pair {
            self.state.insert((*pair).type_id(), fixture.function.name, Value::Own(pair));
        }
        match handle {
            Some(Ok(handle)) if outcome.is_passed() => return Ok(handle),
            Some(Err(error)) => outcome.merge(unfit(fixture, "serialized", &error)),
            _ => {}
        }
        Err(outcome)
    }

    /// This process's copy of the handle.
    pub(super) fn fetch_handle(
        &mut self,
        key: &Key,
        fixture: &'static FixtureFunction,
        body: HostedBody,
    ) -> Result<Shared, Outcome> {
        let environment = self.environment;
        if let Some(handle) = environment.fixtures.get(key) {
            return Ok(handle);
        }
        // No lock is held while it waits, so each scenario that asks keeps its own time limit.
        let Answer { handle, attachments } = self.wait_for(&Recipe::of(fixture, &environment.library))?;
        environment.fixtures.get_or_build(key, self.interruption(), || {
            attachments.into_iter().for_each(|attachment| self.emit(Event::AttachedOnce(attachment)));
            let bytes = match handle {
                Ok(bytes) => bytes,
                Err(outcome) => return (None, outcome),
            };
            let mut read = None;
            let outcome = self.guarded(&mut || read = Some((body.read_handle)(&bytes)));
            match read {
                Some(Ok(handle)) => (Some(handle), Outcome::of(Status::Passed)),
                Some(Err(error)) => (None, unfit(fixture, "deserialized", &error)),
                None => (None, outcome),
            }
        })
    }

    fn wait_for(&self, recipe: &Recipe) -> Result<Answer, Outcome> {
        self.interrupt.halt_if_abandoned();
        let gone = || Outcome::failed(Detail::new(Cause::Crash, "nothing is there to host the fixture"));
        let answer = self.environment.hosting.as_ref().ok_or_else(gone)?.ask(recipe);
        loop {
            match answer.recv_timeout(POLL) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Disconnected) => return Err(gone()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Some(reason) = self.interrupt.take(self.is_cleanup) {
                return Err(Outcome::failed(reason));
            }
        }
    }
}

fn unfit(fixture: &FixtureFunction, verb: &str, error: &str) -> Outcome {
    let detail = Detail::new(Cause::Error, format!("the handle cannot be {verb}: {error}"));
    Outcome::failed(Detail { place: Some(fixture.function.place.to_string()), ..detail })
}
