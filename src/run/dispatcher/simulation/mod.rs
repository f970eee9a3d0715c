//! Takes the dispatcher through seeded schedules of crashes, hangs, sleeps, signals, retries, locks, suites and slow readers.
//!
//! `world` plays the workers and the readers, and writes down in a `Truth` what has really happened.
//! The truth checks each command as it is given, and the ledger at the end.
//!
//! `SIMULATION_CASES` sets how many schedules are tried, and `SIMULATION_SEED` where they start.

mod plans;
mod truth;
mod world;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use self::world::World;

/// Making a plan takes longer than running it.
const SCHEDULES_PER_PLAN: u64 = 20;

#[test]
fn every_schedule_keeps_the_invariants() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().expect("a number"));
    let first = setting("SIMULATION_SEED", 0);
    let count = setting("SIMULATION_CASES", 5_000);
    let resolver = plans::resolver();
    let mut plan = None;
    let mut verdicts = BTreeMap::new();
    for seed in first..first + count {
        plan.take_if(|_| seed % SCHEDULES_PER_PLAN == 0);
        let plan =
            plan.get_or_insert_with(|| plans::generate(&mut Rng::with_seed(seed / SCHEDULES_PER_PLAN), &resolver));
        let Ok(verdict) = catch_unwind(AssertUnwindSafe(|| World::new(plan, Rng::with_seed(seed)).run())) else {
            let texts: Vec<_> = plan.files.iter().map(|file| file.source.text.as_str()).collect();
            panic!("SIMULATION_SEED={seed} SIMULATION_CASES=1 fails on\n{}", texts.join("\n"));
        };
        *verdicts.entry(verdict as u8).or_insert(0) += 1;
    }
    println!("schedules by exit status: {verdicts:?}");
    assert!(count < 1000 || verdicts.len() == 5, "the schedules must reach every exit status");
}
