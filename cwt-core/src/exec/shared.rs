//! The fixtures that scenarios share: those of the run, and those of each feature.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::interrupt::POLL;
use crate::lock;
use crate::outcome::{Detail, Outcome};

pub(super) type Shared = Arc<dyn Any + Send + Sync>;

/// Takes the name of each shared fixture that has been built and not dropped.
pub type FixtureListener = Box<dyn Fn(Vec<&'static str>) + Send + Sync>;

/// One value of a fixture.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// The fixture's number in its library.
    pub number: usize,
    pub name: &'static str,
    /// The file that it is built for; nothing for a run fixture.
    pub feature: Option<Arc<str>>,
    /// Whether it is only a copy of a hosted fixture's handle, so that nothing is lost if it is never dropped.
    pub is_handle: bool,
}

enum Attempt {
    UnderWay,
    Ended(Result<(), Outcome>),
}

#[derive(Default)]
pub(super) struct SharedFixtures {
    pub listener: Option<FixtureListener>,
    attempts: Mutex<HashMap<Key, Attempt>>,
    attempt_has_ended: Condvar,
    /// Oldest first.
    built: Mutex<Vec<(Key, Shared)>>,
    /// The names of those that are being dropped, which may never end.
    dropping: Mutex<Vec<&'static str>>,
}

impl SharedFixtures {
    pub fn get(&self, key: &Key) -> Option<Shared> {
        lock(&self.built).iter().find(|(built, _)| built == key).map(|(_, value)| Arc::clone(value))
    }

    /// The first caller builds the value, and a failure is every caller's. A value that comes with
    /// a failure is kept only to be dropped with the others.
    ///
    /// A caller that waits for another's build gives up when `interruption` has a reason.
    pub fn get_or_build(
        &self,
        key: &Key,
        interruption: impl Fn() -> Option<Detail>,
        build: impl FnOnce() -> (Option<Shared>, Outcome),
    ) -> Result<Shared, Outcome> {
        let result = self.wait_or_begin(key, interruption).unwrap_or_else(|| self.attempt(key, build));
        result.map(|()| self.get(key).expect("a shared fixture lives until its last scenario has ended"))
    }

    /// `None` means that the caller is to build the value.
    fn wait_or_begin(&self, key: &Key, interruption: impl Fn() -> Option<Detail>) -> Option<Result<(), Outcome>> {
        let mut attempts = lock(&self.attempts);
        while let Some(attempt) = attempts.get(key) {
            if let Attempt::Ended(result) = attempt {
                return Some(result.clone());
            }
            if let Some(reason) = interruption() {
                return Some(Err(Outcome::failed(reason)));
            }
            attempts = self.attempt_has_ended.wait_timeout(attempts, POLL).unwrap_or_else(PoisonError::into_inner).0;
        }
        attempts.insert(key.clone(), Attempt::UnderWay);
        None
    }

    fn attempt(&self, key: &Key, build: impl FnOnce() -> (Option<Shared>, Outcome)) -> Result<(), Outcome> {
        let (value, outcome) = build();
        if let Some(value) = value {
            lock(&self.built).push((key.clone(), value));
            self.announce();
        }
        let result = if outcome.is_passed() { Ok(()) } else { Err(outcome) };
        // Running out of time is the scenario's failure, so the next one tries again.
        if result.as_ref().is_err_and(Outcome::was_cut_short) {
            lock(&self.attempts).remove(key);
        } else {
            lock(&self.attempts).insert(key.clone(), Attempt::Ended(result.clone()));
        }
        self.attempt_has_ended.notify_all();
        result
    }

    /// Takes the newest value that fits, passing over those that an abandoned thread still holds.
    /// It counts as alive until [`dropped`](Self::dropped) is called.
    pub fn take(&self, fits: &dyn Fn(&Key) -> bool) -> Option<(Key, Shared)> {
        let mut built = lock(&self.built);
        let newest = built.iter().rposition(|(key, value)| fits(key) && Arc::strong_count(value) == 1)?;
        lock(&self.dropping).push(built[newest].0.name);
        Some(built.remove(newest))
    }

    /// The next caller builds it again, as a trial of `--mutate` does after its feature has ended.
    pub fn dropped(&self, key: &Key) {
        lock(&self.attempts).remove(key);
        let mut dropping = lock(&self.dropping);
        dropping.iter().position(|name| *name == key.name).map(|position| dropping.remove(position));
        drop(dropping);
        self.announce();
    }

    fn announce(&self) {
        if let Some(listener) = &self.listener {
            // The locks are held meanwhile, so that an older list cannot arrive after a newer one.
            let built = lock(&self.built);
            let dropping = lock(&self.dropping);
            let owned = built.iter().filter(|(key, _)| !key.is_handle).map(|(key, _)| key.name);
            listener(owned.chain(dropping.iter().copied()).collect());
        }
    }
}
