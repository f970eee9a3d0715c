//! The fixtures that scenarios share: those of the run, and those of each feature.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::lock;
use crate::outcome::Outcome;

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

/// How building went. A thread holds the lock while it builds.
type Attempt = Arc<Mutex<Option<Result<(), Outcome>>>>;

#[derive(Default)]
pub(super) struct SharedFixtures {
    pub listener: Option<FixtureListener>,
    attempts: Mutex<HashMap<Key, Attempt>>,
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
    pub fn get_or_build(
        &self,
        key: &Key,
        build: impl FnOnce() -> (Option<Shared>, Outcome),
    ) -> Result<Shared, Outcome> {
        let attempt = Arc::clone(lock(&self.attempts).entry(key.clone()).or_default());
        let mut attempt = lock(&attempt);
        let result = attempt.take().unwrap_or_else(|| {
            let (value, outcome) = build();
            if let Some(value) = value {
                lock(&self.built).push((key.clone(), value));
                self.announce();
            }
            if outcome.is_passed() { Ok(()) } else { Err(outcome) }
        });
        // Running out of time is the scenario's failure, so the next one tries again.
        let was_cut_short = result.as_ref().is_err_and(Outcome::was_cut_short);
        *attempt = (!was_cut_short).then(|| result.clone());
        result.map(|()| self.get(key).expect("a shared fixture lives until its last scenario has ended"))
    }

    /// Takes the newest value that fits, passing over those that an abandoned thread still holds.
    /// It counts as alive until [`dropped`](Self::dropped) is called.
    pub fn take(&self, fits: &dyn Fn(&Key) -> bool) -> Option<(Key, Shared)> {
        let mut built = lock(&self.built);
        let newest = built.iter().rposition(|(key, value)| fits(key) && Arc::strong_count(value) == 1)?;
        lock(&self.dropping).push(built[newest].0.name);
        Some(built.remove(newest))
    }

    pub fn dropped(&self, key: &Key) {
        let mut dropping = lock(&self.dropping);
        dropping.iter().position(|name| *name == key.name).map(|position| dropping.remove(position));
        drop(dropping);
        self.announce();
    }

    fn announce(&self) {
        if let Some(listener) = &self.listener {
            // The locks are held meanwhile, so that an older list cannot arrive after a newer one.
            let (built, dropping) = (lock(&self.built), lock(&self.dropping));
            let owned = built.iter().filter(|(key, _)| !key.is_handle).map(|(key, _)| key.name);
            listener(owned.chain(dropping.iter().copied()).collect());
        }
    }
}
