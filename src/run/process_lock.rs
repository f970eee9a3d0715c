//! `@serial` and `@lock` across processes, for nextest, which starts one for each scenario.

use std::io;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_os::background::in_background;
use cwt_plan::Plan;
use cwt_project::options::Options;
use cwt_project::store::{LOCKS, Lock, Store, StoredFile};
use cwt_project::workspace::fingerprint;

use super::termination::unless_signalled;

const POLL: Duration = Duration::from_millis(10);

/// Waits for the scenario's turn, which lasts while the locks are held. If it cannot be had, the plan says so.
pub fn take_turn(plan: &mut Plan, options: &Options) -> Option<Vec<Lock>> {
    let policy = &plan.tests.first().filter(|_| options.start.nextest_test().is_some() && !plan.is_broken)?.policy;
    let is_serial = policy.is_serial;
    let locks: Vec<_> = policy.locks.iter().map(|name| (name.clone(), plan.limit_of_lock(name))).collect();
    let is_needed = is_serial || !locks.is_empty();
    match unless_signalled(Duration::ZERO, &in_background(move || lock_files(is_serial, &locks)))? {
        Err(error) if is_needed => {
            let message = format!("cannot take the scenario's lock under the target folder: {error}");
            plan.problems.push(Diagnostic::error(message));
            plan.is_broken = true;
            None
        }
        turn => turn.ok(),
    }
}

/// Every process locks in the same order, so there is no deadlock. Each name comes with how many it admits.
fn lock_files(is_serial: bool, names: &[(String, usize)]) -> io::Result<Vec<Lock>> {
    let everything = if is_serial { file("", 0).lock() } else { file("", 0).lock_shared() };
    std::iter::once(everything).chain(names.iter().map(|(name, limit)| lock_any_place(name, *limit))).collect()
}

fn lock_any_place(name: &str, limit: usize) -> io::Result<Lock> {
    if limit == 1 {
        return file(name, 0).lock();
    }
    // No system can wait for the first of several files.
    loop {
        match (0..limit).find_map(|place| file(name, place).try_lock().transpose()) {
            Some(lock) => return lock,
            None => std::thread::sleep(POLL),
        }
    }
}

/// A lock has a file for each scenario that it admits.
fn file(name: &str, place: usize) -> StoredFile {
    Store::of_this_program().file(LOCKS, fingerprint(&format!("{name} {place}")))
}
