//! Hands tests to workers, in order, as far as `@serial` and `@lock` allow.
//!
//! A test takes all its locks at once or none, so there is no deadlock.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Condvar, Mutex, PoisonError};

use cwt_core::lock;

use crate::suite::Test;

pub struct Queue {
    waiting: Mutex<Waiting>,
    changed: Condvar,
}

#[derive(Default)]
struct Waiting {
    /// The first test that has not been looked at.
    next: usize,
    /// Tests that found a lock taken, by that lock. Only a release makes them worth a look.
    parked: HashMap<String, BTreeSet<usize>>,
    /// Tests whose lock has been released since, each with that lock.
    woken: BTreeSet<(usize, String)>,
    held: HashSet<String>,
    running: usize,
    sleepers: usize,
    is_serial_running: bool,
    is_stopped: bool,
}

impl Queue {
    pub fn new() -> Self {
        Self { waiting: Mutex::default(), changed: Condvar::new() }
    }

    /// Waits for a test that may start, and gives its position. Gives nothing when none is left.
    pub fn take(&self, tests: &[Test]) -> Option<usize> {
        let mut waiting = lock(&self.waiting);
        while !waiting.is_stopped {
            if let Some(position) = waiting.start_one(tests) {
                return Some(position);
            }
            if waiting.next == tests.len() && waiting.parked.is_empty() && waiting.woken.is_empty() {
                break;
            }
            waiting.sleepers += 1;
            waiting = self.changed.wait(waiting).unwrap_or_else(PoisonError::into_inner);
            waiting.sleepers -= 1;
        }
        None
    }

    /// Frees what a test held.
    pub fn release(&self, test: &Test) {
        let mut waiting = lock(&self.waiting);
        waiting.running -= 1;
        waiting.is_serial_running = false;
        for name in &test.policy.locks {
            waiting.held.remove(name);
            waiting.wake(name.clone());
        }
        if waiting.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    /// Starts no more tests.
    pub fn stop(&self) {
        lock(&self.waiting).is_stopped = true;
        self.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        lock(&self.waiting).is_stopped
    }
}

impl Waiting {
    fn start_one(&mut self, tests: &[Test]) -> Option<usize> {
        while !self.is_serial_running
            && let Some((position, name)) = self.woken.pop_first()
        {
            if self.start_or_park(position, &tests[position]) {
                return Some(position);
            }
            // It waits for another lock now, so the next in line may have this one.
            if !self.held.contains(&name) {
                self.wake(name);
            }
        }
        while !self.is_serial_running
            && let Some(test) = tests.get(self.next)
        {
            if test.policy.is_serial && !test.is_ignored && self.running > 0 {
                break;
            }
            self.next += 1;
            if self.start_or_park(self.next - 1, test) {
                return Some(self.next - 1);
            }
        }
        None
    }

    fn start_or_park(&mut self, position: usize, test: &Test) -> bool {
        let policy = &test.policy;
        if !policy.locks.is_empty() {
            if let Some(taken) = policy.locks.iter().find(|name| self.held.contains(*name)) {
                self.parked.entry(taken.clone()).or_default().insert(position);
                return false;
            }
            self.held.extend(policy.locks.iter().cloned());
        }
        self.running += 1;
        self.is_serial_running = policy.is_serial && !test.is_ignored;
        true
    }

    fn wake(&mut self, name: String) {
        let Some(parked) = self.parked.get_mut(&name) else { return };
        let first = parked.pop_first();
        if parked.is_empty() {
            self.parked.remove(&name);
        }
        self.woken.extend(first.map(|position| (position, name)));
    }
}
