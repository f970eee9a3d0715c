//! Which scenario may start next, as far as `@serial` and `@lock` allow.
//!
//! A scenario takes all its locks at once or none, so there is no deadlock.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use cwt_plan::{Plan, Test};

/// A place in the running order, which need not be the order of the plan and its reports.
type Turn = usize;

pub struct Schedule {
    plan: Arc<Plan>,
    /// For each turn, a position in the plan.
    order: Vec<usize>,
    /// The first turn that has not been looked at.
    next: Turn,
    /// Scenarios that found a lock full, by that lock. Only a release makes them worth a look.
    parked: BTreeMap<String, BinaryHeap<Reverse<Turn>>>,
    /// Scenarios whose lock has been released since, each with that lock.
    woken: BinaryHeap<Reverse<(Turn, String)>>,
    /// How many scenarios hold each lock.
    held: BTreeMap<String, usize>,
    running: usize,
    is_serial_running: bool,
}

impl Schedule {
    pub fn new(plan: Arc<Plan>, order: Vec<usize>) -> Self {
        Self {
            plan,
            order,
            next: 0,
            parked: BTreeMap::new(),
            woken: BinaryHeap::new(),
            held: BTreeMap::new(),
            running: 0,
            is_serial_running: false,
        }
    }

    /// How many have been taken and not released.
    pub fn running(&self) -> usize {
        self.running
    }

    pub fn is_exhausted(&self) -> bool {
        self.next == self.order.len() && self.parked.is_empty() && self.woken.is_empty()
    }

    /// The position of a scenario that may start now. It holds its locks until it is released.
    pub fn take(&mut self) -> Option<usize> {
        if self.is_serial_running {
            return None;
        }
        while !self.woken.is_empty()
            && let Some(Reverse((turn, name))) = self.woken.pop()
        {
            if self.start_or_park(turn) {
                return Some(self.order[turn]);
            }
            // It waits for another lock now, so the next in line may have this one.
            if !self.is_full(&name) {
                self.wake(name);
            }
        }
        while self.next < self.order.len() {
            if self.running > 0 && runs_alone(&self.plan.tests[self.order[self.next]]) {
                break;
            }
            self.next += 1;
            if self.start_or_park(self.next - 1) {
                return Some(self.order[self.next - 1]);
            }
        }
        None
    }

    /// Counts work that is no scenario among the running, so that a `@serial` scenario waits for it.
    pub fn occupy(&mut self) {
        self.running += 1;
    }

    pub fn vacate(&mut self) {
        self.running -= 1;
    }

    pub fn release(&mut self, position: usize) {
        self.running -= 1;
        self.is_serial_running = false;
        let locks = &self.plan.tests[position].policy.locks;
        if !locks.is_empty() {
            for name in locks.clone() {
                self.held.entry(name.clone()).and_modify(|holders| *holders -= 1);
                self.wake(name);
            }
        }
    }

    /// Takes the positions of all that have not started.
    pub fn take_rest(&mut self) -> Vec<usize> {
        let mut turns: Vec<_> = std::mem::take(&mut self.woken).iter().map(|Reverse((turn, _))| *turn).collect();
        for parked in std::mem::take(&mut self.parked).values() {
            turns.extend(parked.iter().map(|Reverse(turn)| *turn));
        }
        turns.sort_unstable();
        turns.extend(std::mem::replace(&mut self.next, self.order.len())..self.order.len());
        turns.into_iter().map(|turn| self.order[turn]).collect()
    }

    fn start_or_park(&mut self, turn: Turn) -> bool {
        let test = &self.plan.tests[self.order[turn]];
        if !test.policy.locks.is_empty() {
            if let Some(taken) = test.policy.locks.iter().find(|name| self.is_full(name)) {
                self.parked.entry(taken.clone()).or_default().push(Reverse(turn));
                return false;
            }
            test.policy.locks.iter().for_each(|name| *self.held.entry(name.clone()).or_default() += 1);
        }
        self.running += 1;
        self.is_serial_running = runs_alone(test);
        true
    }

    fn is_full(&self, lock: &str) -> bool {
        self.held.get(lock).is_some_and(|holders| *holders == self.plan.limit_of_lock(lock))
    }

    fn wake(&mut self, name: String) {
        let Some(parked) = self.parked.get_mut(&name) else { return };
        let first = parked.pop();
        if parked.is_empty() {
            self.parked.remove(&name);
        }
        if let Some(Reverse(turn)) = first {
            self.woken.push(Reverse((turn, name)));
        }
    }
}

fn runs_alone(test: &Test) -> bool {
    test.policy.is_serial && !test.is_ignored
}
