//! Failures on threads and tasks that are no step's own, which nothing would otherwise look at.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use serde::{Deserialize, Serialize};

use crate::lock;
use crate::outcome::{Cause, Detail};

/// A step learns of a thread's panic soon after it, so older ones need not be kept for it.
const MAX_UNCLAIMED: usize = 1000;

/// What std says in place of a joined thread's message.
const JOIN_FAILURES: [&str; 2] = ["Any { .. }", "a scoped thread panicked"];

static WATCHERS: Mutex<Vec<Weak<dyn StrayWatcher>>> = Mutex::new(Vec::new());
static UNCLAIMED: Mutex<VecDeque<(StrayId, Detail)>> = Mutex::new(VecDeque::new());
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// Whether this thread is inside [`allow_panic`].
    static IS_ALLOWED: Cell<bool> = const { Cell::new(false) };
    /// Whether this thread's next panic is that of a check which has been reported already.
    static IS_TOLD: Cell<bool> = const { Cell::new(false) };
}

/// A stray failure's number in its process. Later ones have higher numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StrayId(pub u64);

/// What becomes known about a stray failure.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Stray {
    /// It has happened.
    Found(StrayId, Detail),
    /// It has reached a step and failed it, so it counts only as that step's.
    Claimed(StrayId),
}

/// A run that answers for the other threads of its process.
pub trait StrayWatcher: Send + Sync {
    /// Whether a panic of the current thread in this source file fails the run.
    fn is_test_code(&self, file: &str) -> bool;

    /// Hears the news at once, since the process may not live to the end of the run.
    fn hear(&self, stray: Stray);
}

pub(super) fn add_watcher(watcher: Weak<dyn StrayWatcher>) {
    let mut watchers = lock(&WATCHERS);
    watchers.retain(|earlier| earlier.strong_count() > 0);
    watchers.push(watcher);
}

/// Notes a check that has failed on a thread with no scenario. The caller panics next.
pub fn fail_stray_check(check: Detail) {
    IS_TOLD.set(true);
    record(check, |_| true);
}

pub(super) fn note_panic(panic: Detail, file: &str) {
    if IS_TOLD.replace(false) {
        return;
    }
    record(panic, |watcher| !IS_ALLOWED.get() && watcher.is_test_code(file));
}

/// Does the work, and says that a panic in it is intended.
///
/// A panic of test code on a thread or task other than a step's own otherwise fails the run. Call
/// this on that thread, around the code that panics. The panic unwinds as usual.
pub fn allow_panic<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ALLOWED.set(self.0);
        }
    }

    let _restore = Restore(IS_ALLOWED.replace(true));
    work()
}

fn watchers() -> Vec<Arc<dyn StrayWatcher>> {
    lock(&WATCHERS).iter().filter_map(Weak::upgrade).collect()
}

/// A panic that fails no run is kept too, so that a step which joins it claims no other in its place.
fn record(detail: Detail, counts_for: impl Fn(&dyn StrayWatcher) -> bool) {
    let watchers = watchers();
    if watchers.is_empty() {
        return;
    }
    let id = StrayId(NEXT_ID.fetch_add(1, Ordering::SeqCst));
    for watcher in watchers.iter().filter(|watcher| counts_for(&***watcher)) {
        watcher.hear(Stray::Found(id, detail.clone()));
    }
    let mut unclaimed = lock(&UNCLAIMED);
    if unclaimed.len() == MAX_UNCLAIMED {
        unclaimed.pop_front();
    }
    unclaimed.push_back((id, detail));
}

pub(super) fn next_id() -> StrayId {
    StrayId(NEXT_ID.load(Ordering::SeqCst))
}

/// Finds the stray failure that caused a function's own, and adds it to that one's message.
///
/// It takes proof. A step that merely fails at the same time may pass on a retry, and the stray
/// failure would then be lost.
pub(super) fn claim(failure: &mut Detail, since: StrayId) {
    let mut unclaimed = lock(&UNCLAIMED);
    let recent: Vec<_> = unclaimed.iter().filter(|(id, _)| *id >= since).cloned().collect();
    let has_joined = JOIN_FAILURES.iter().any(|words| failure.message.contains(words));
    // A failed join does not say which thread it was, so all that have panicked must have done so in one place.
    let claimed = match (recent.iter().rposition(|(_, stray)| quotes(failure, stray)), &recent[..]) {
        (Some(quoted), _) => &recent[quoted..=quoted],
        (None, [(_, first), rest @ ..]) if has_joined && rest.iter().all(|(_, it)| it.place == first.place) => {
            &recent[..]
        }
        (None, _) => return,
    };
    unclaimed.retain(|(id, _)| claimed.iter().all(|(other, _)| other != id));
    drop(unclaimed);
    for watcher in watchers() {
        claimed.iter().for_each(|(id, _)| watcher.hear(Stray::Claimed(*id)));
    }
    let cause = claimed[claimed.len() - 1].1.clone();
    if failure.place.is_none() && failure.message == cause.message {
        failure.place = cause.place;
    } else {
        let place = cause.place.map_or(String::new(), |place| format!(" at {place}"));
        failure.message = format!("{}\ncaused by a panic on another thread{place}: {}", failure.message, cause.message);
    }
}

fn quotes(failure: &Detail, stray: &Detail) -> bool {
    // A panic with a place began on the step's own thread, so equal words are chance.
    let is_passed_on = failure.cause == Cause::Error || failure.place.is_none();
    !stray.message.is_empty()
        && (failure.message.contains(&format!("{:?}", stray.message))
            || (is_passed_on && failure.message == stray.message))
}
