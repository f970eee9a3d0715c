//! Finds the run that would be much quicker with more threads, since its scenarios block and leave the cores idle.

use std::time::Duration;

use cwt_os::platform;
use cwt_plan::Plan;
use cwt_results::ledger::Ledger;

use super::MOST_IN_FLIGHT;

/// A shorter run is not worth a note.
const SHORTEST_RUN: Duration = Duration::from_secs(2);

/// Where a run's time has gone.
struct Times {
    run: Duration,
    /// For each core, on average.
    cpu: Duration,
    /// Those of the scenarios that no tag keeps apart.
    scenarios: Vec<Duration>,
}

/// Advice for a run whose number of threads the user has not chosen. `cpu` is the CPU time that it has taken.
pub fn note(plan: &Plan, ledger: &Ledger, threads: usize, run: Duration, cpu: Duration) -> Option<String> {
    let free = ledger.long_tries.iter().filter(|(position, _)| {
        let policy = &plan.tests[*position].policy;
        !policy.is_serial && policy.locks.is_empty()
    });
    let times = Times { run, cpu: cpu / platform::cores() as u32, scenarios: free.map(|(_, time)| *time).collect() };
    let more = times.scenarios.len().min(MOST_IN_FLIGHT);
    (more > threads && times.lack_threads(threads)).then(|| {
        format!(
            "the run has used less than a tenth of its cores' time, with {threads} scenarios at a time; \
             if they block, try --test-threads {more}, or put the code that waits in `cwt::waiting`"
        )
    })
}

impl Times {
    fn lack_threads(&self, threads: usize) -> bool {
        // With fewer, something else has held the run up. With more, the scenarios overlap already.
        let in_flight = self.scenarios.iter().sum::<Duration>().div_duration_f64(self.run);
        self.run >= SHORTEST_RUN
            && self.cpu < self.run / 10
            && (0.7..1.3).contains(&(in_flight / threads as f64))
            && self.scenarios.iter().all(|time| *time < self.run / 2)
    }
}

#[test]
fn only_a_long_run_with_busy_threads_and_idle_cores_lacks_threads() {
    let lacks = |run, cpu, count, each| {
        let [run, cpu, each] = [run, cpu, each].map(Duration::from_millis);
        Times { run, cpu, scenarios: vec![each; count] }.lack_threads(2)
    };
    assert!(lacks(6400, 50, 256, 50));
    assert!(!lacks(1600, 50, 64, 50), "it is short");
    assert!(!lacks(6400, 6000, 256, 50), "the scenarios compute");
    assert!(!lacks(6400, 1400, 256, 50), "they compute on a busy machine");
    assert!(!lacks(6400, 50, 256, 1600), "they overlap");
    assert!(!lacks(6400, 50, 20, 50), "its time has gone elsewhere");
    assert!(!lacks(6400, 50, 3, 4000), "one scenario takes most of it");
}
