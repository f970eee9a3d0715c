//! Failures on threads and tasks that are no step's own, which nothing would otherwise look at.

use std::cell::Cell;
use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use serde::{Deserialize, Serialize};

use crate::lock;
use crate::outcome::{Cause, Detail};

/// A step learns of a thread's panic soon after it, so older ones need not be kept for it.
const MAX_UNCLAIMED: usize = 1000;

/// How many more panics a failed join names, when it cannot tell which was its thread's.
const MAX_OTHERS: usize = 3;

/// What std says in place of a joined thread's message.
const JOIN_FAILURES: [&str; 2] = ["Any { .. }", "a scoped thread panicked"];

static WATCHERS: Mutex<Vec<Weak<dyn StrayWatcher>>> = Mutex::new(Vec::new());
static UNCLAIMED: Mutex<VecDeque<Unclaimed>> = Mutex::new(VecDeque::new());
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
    /// It has happened in test code, and fails the run.
    Found(StrayId, Detail),
    /// It is a panic of the product's, which fails nothing by itself.
    OfProduct(StrayId, Detail),
    /// It has reached a step and failed it, so it counts only as that step's.
    Claimed(StrayId),
}

/// Whose code has panicked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Culprit {
    /// The tests' own.
    TestCode,
    /// Any other.
    Product,
}

/// A failure that a step may yet pass on.
struct Unclaimed {
    id: StrayId,
    detail: Detail,
    fails_a_run: bool,
}

/// A run that answers for the other threads of its process.
pub trait StrayWatcher: Send + Sync {
    /// Who is behind a panic of the current thread in this source file. `None` means that it is no part of the run.
    fn culprit(&self, file: &str) -> Option<Culprit>;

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
    record(check, |_| Some(Culprit::TestCode));
}

pub(super) fn note_panic(panic: Detail, file: &str) {
    if IS_TOLD.replace(false) {
        return;
    }
    record(panic, |watcher| if IS_ALLOWED.get() { None } else { watcher.culprit(file) });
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
fn record(detail: Detail, culprit_for: impl Fn(&dyn StrayWatcher) -> Option<Culprit>) {
    let watchers = watchers();
    if watchers.is_empty() {
        return;
    }
    let id = StrayId(NEXT_ID.fetch_add(1, Ordering::SeqCst));
    let mut fails_a_run = false;
    for watcher in watchers {
        match culprit_for(&*watcher) {
            Some(Culprit::TestCode) => {
                fails_a_run = true;
                watcher.hear(Stray::Found(id, detail.clone()));
            }
            Some(Culprit::Product) => watcher.hear(Stray::OfProduct(id, detail.clone())),
            None => {}
        }
    }
    let mut unclaimed = lock(&UNCLAIMED);
    if unclaimed.len() == MAX_UNCLAIMED {
        unclaimed.pop_front();
    }
    unclaimed.push_back(Unclaimed { id, detail, fails_a_run });
}

pub(super) fn next_id() -> StrayId {
    StrayId(NEXT_ID.load(Ordering::SeqCst))
}

/// Finds the stray failure that caused a function's own, and adds it to that one's message.
///
/// It takes proof. A step that merely fails at the same time may pass on a retry, and the stray
/// failure would then be lost. For the same reason one failure claims only one: nothing tells which
/// scenario a thread works for, so any other from the same line may be another scenario's.
pub(super) fn claim(failure: &mut Detail, since: StrayId) {
    let mut unclaimed = lock(&UNCLAIMED);
    let suspects = suspects(failure, unclaimed.iter().filter(|stray| stray.id >= since).collect());
    // One that fails the run is let off last. Of equals, the oldest is the one that the fewest other scenarios can claim.
    let Some(claimed) = suspects.iter().min_by_key(|stray| (stray.fails_a_run, stray.id)) else { return };
    let Unclaimed { id, detail: Detail { message, place, .. }, .. } = claimed;
    if failure.place.is_none() && failure.message == *message {
        failure.place.clone_from(place);
    } else {
        let place = place.as_ref().map_or(String::new(), |place| format!(" at {place}"));
        failure.message += &format!("\ncaused by a panic on another thread{place}: {message}");
        let others: BTreeSet<_> = suspects.iter().map(|it| &it.detail.message).filter(|it| *it != message).collect();
        failure
            .message
            .extend(others.into_iter().take(MAX_OTHERS).map(|other| format!("\nor by this one there: {other}")));
    }
    let id = *id;
    unclaimed.retain(|stray| stray.id != id);
    drop(unclaimed);
    for watcher in watchers() {
        watcher.hear(Stray::Claimed(id));
    }
}

/// Those of the recent failures, of which one has surely caused this one.
fn suspects<'a>(failure: &Detail, recent: Vec<&'a Unclaimed>) -> Vec<&'a Unclaimed> {
    let last_quoted = recent.iter().rfind(|stray| quotes(failure, &stray.detail));
    if let Some(quoted) = last_quoted {
        return recent.iter().copied().filter(|stray| stray.detail.message == quoted.detail.message).collect();
    }
    // A failed join does not say which thread it was, so all that have panicked must have done so in one place.
    let has_joined = JOIN_FAILURES.iter().any(|words| failure.message.contains(words));
    let is_one_place = recent.iter().all(|stray| stray.detail.place == recent[0].detail.place);
    if has_joined && is_one_place { recent } else { Vec::new() }
}

fn quotes(failure: &Detail, stray: &Detail) -> bool {
    // A panic with a place began on the step's own thread, so equal words are chance.
    let is_passed_on = failure.cause == Cause::Error || failure.place.is_none();
    !stray.message.is_empty()
        && (failure.message.contains(&format!("{:?}", stray.message))
            || (is_passed_on && failure.message == stray.message))
}
