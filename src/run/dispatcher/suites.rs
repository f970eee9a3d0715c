//! Going from one suite to the next. Each has its own hosts, and none starts until the last one's are gone.

use std::collections::VecDeque;
use std::sync::Arc;

use cwt_plan::Plan;

use super::schedule::Schedule;
use super::{Dispatcher, MayStart};

/// The suites that have yet to start, each with the positions of its scenarios in running order.
pub struct WaitingSuites(VecDeque<(usize, Vec<usize>)>);

impl WaitingSuites {
    /// Suites take their turns in the order of their first scenarios.
    pub fn of(plan: &Plan, order: Vec<usize>) -> Self {
        if plan.suites.len() == 1 {
            return Self([(0, order)].into());
        }
        let mut turns: VecDeque<(usize, Vec<usize>)> = VecDeque::new();
        for position in order {
            let suite = plan.files[plan.tests[position].id.file].suite;
            match turns.iter_mut().find(|(waiting, _)| *waiting == suite) {
                Some((_, positions)) => positions.push(position),
                None => turns.push_back((suite, vec![position])),
            }
        }
        Self(turns)
    }

    pub fn take_rest(&mut self) -> impl Iterator<Item = usize> + use<> {
        std::mem::take(&mut self.0).into_iter().flat_map(|(_, positions)| positions)
    }
}

impl Dispatcher {
    /// Opens the next suite's first hosts, and says whether there was a suite that may start.
    ///
    /// No scenario starts until all these hosts are open, since a `#[before_all]` hook may reset what scenarios use.
    pub(super) fn start_next_suite(&mut self) -> bool {
        let next = if self.is_stopping { None } else { self.waiting.0.pop_front() };
        let Some((suite, order)) = next else { return false };
        let most = if self.settings.is_isolated { self.settings.most_awake } else { 1 };
        let hosts = order.iter().filter(|position| !self.plan.tests[**position].is_ignored).take(most).count();
        self.suite = suite;
        self.begin_search();
        self.may_start = MayStart::Everything;
        self.schedule = Schedule::new(Arc::clone(&self.plan), order);
        self.pool.dismiss_workers();
        if !self.settings.is_dry_run {
            (0..hosts).for_each(|_| self.open_host());
        }
        true
    }

    /// A failed `#[before_all]` hook says nothing about the other suites, so only `--fail-fast` stops them.
    pub(super) fn on_run_hooks_failed(&mut self, is_opening: bool) {
        self.is_stopping |= self.settings.fail_fast;
        if is_opening {
            self.restrict_suite_to(MayStart::Nothing);
        }
    }
}
