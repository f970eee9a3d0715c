//! `@serial` and `@lock` across processes, for nextest, which starts one for each scenario.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::time::Duration;

use cwt_core::diagnostic::Diagnostic;
use cwt_os::background::in_background;
use cwt_plan::Plan;
use cwt_project::options::Options;
use cwt_project::workspace::{fingerprint, state_folder};

use super::termination::unless_signalled;

/// Waits for the scenario's turn, which lasts while the files are open. If it cannot be had, the plan says so.
pub fn take_turn(plan: &mut Plan, options: &Options) -> Option<Vec<File>> {
    let policy = &plan.tests.first().filter(|_| options.start.nextest_test().is_some() && !plan.is_broken)?.policy;
    let (is_serial, locks) = (policy.is_serial, policy.locks.clone());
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

/// Every process locks in the same order, so there is no deadlock.
fn lock_files(is_serial: bool, locks: &BTreeSet<String>) -> io::Result<Vec<File>> {
    std::fs::create_dir_all(state_folder())?;
    let open = |name: &str| File::create(state_folder().join(format!("{}.lock", fingerprint(name))));
    let everything = open("")?;
    if is_serial {
        everything.lock()?
    } else {
        everything.lock_shared()?
    }
    let mut files = vec![everything];
    for name in locks {
        let file = open(name)?;
        file.lock()?;
        files.push(file);
    }
    Ok(files)
}
