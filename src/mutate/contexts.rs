//! The trials that leave a step as it is, and change what has happened before it.

use std::collections::HashSet;

use super::suite::{PassedSuite, Use};
use super::trial::{Content, Mutation, Trial};

/// In how many scenarios earlier steps are left out, and how many in each.
const MOST_USES: usize = 3;
const MOST_LEFT_OUT: usize = 8;
/// At the end of how many other scenarios a step is tried, and how far away in the plan they may be.
const MOST_OTHERS: usize = 64;
const FARTHEST: usize = 500;

/// Each trial comes with the use whose step it has.
pub fn trials<'a>(suite: &'a PassedSuite, uses: &'a [Use]) -> impl Iterator<Item = (Use, Trial)> {
    let mut scenarios = HashSet::new();
    let distinct = uses.iter().filter(move |it| scenarios.insert(it.scenario)).take(MOST_USES);
    let omissions = distinct.flat_map(|it| with_one_left_out(suite, *it));
    omissions.chain(uses.first().into_iter().flat_map(|it| after_other_scenarios(suite, *it)))
}

fn trial(suite: &PassedSuite, it: Use, scenario: usize, position: usize, left_out: Option<usize>) -> (Use, Trial) {
    let content = Content::of(&suite.step(it).step);
    (it, Trial { scenario, mutation: Some(Mutation { position, content, left_out }) })
}

/// The nearest step first. Another `Then` seldom changes anything, so it stays.
fn with_one_left_out(suite: &PassedSuite, it: Use) -> impl Iterator<Item = (Use, Trial)> {
    let earlier = (0..it.step).rev().filter(move |step| !suite.is_then(Use { step: *step, ..it }));
    earlier.take(MOST_LEFT_OUT).map(move |step| trial(suite, it, it.scenario, it.step, Some(step)))
}

/// The nearest scenarios first, since they are likely to be about the same thing, and only one for each way to end.
fn after_other_scenarios(suite: &PassedSuite, it: Use) -> impl Iterator<Item = (Use, Trial)> {
    let around =
        (1..=FARTHEST).flat_map(move |distance| [it.scenario.checked_sub(distance), Some(it.scenario + distance)]);
    let mut endings = HashSet::new();
    let is_new = move |other: &usize| {
        suite.steps_of(*other).next_back().is_some_and(|last| endings.insert(suite.step(last).step.text()))
    };
    let others = around.flatten().filter(move |other| suite.may_change(*other) && fits_after(suite, it, *other));
    others
        .filter(is_new)
        .take(MOST_OTHERS)
        .map(move |other| trial(suite, it, other, suite.case(other).steps.len(), None))
}

/// The step must find the hooks and the locks that it has in its own scenario.
fn fits_after(suite: &PassedSuite, it: Use, scenario: usize) -> bool {
    let [own, other] = [it.scenario, scenario].map(|scenario| &suite.test(scenario).policy);
    let has_locks = other.is_serial || (!own.is_serial && other.locks.is_superset(&own.locks));
    let [own, other] = [it.scenario, scenario].map(|scenario| suite.case(scenario));
    let has_hooks = own.before == other.before && own.after == other.after;
    // A scenario that has the very step is known to pass it.
    let has_step = || other.steps.iter().any(|planned| planned.step.text() == suite.step(it).step.text());
    has_locks && has_hooks && !has_step()
}
