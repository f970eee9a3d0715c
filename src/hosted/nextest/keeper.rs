//! The keeper's process.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cwt_core::exec::{Answer, Hosting};
use cwt_core::outcome::Cause;
use cwt_os::packed;
use cwt_os::platform;
use cwt_results::record::Clock;

use super::asking::Keepers;
use super::earlier;
use super::folder::{Folder, Lock, Order};
use crate::hosted::owners::{Owners, Stopped};

const POLL: Duration = Duration::from_millis(100);
/// How long tests that have outlived nextest may go on using the fixture.
const PATIENCE_WITH_TESTS: Duration = Duration::from_secs(5);
/// Nobody is left to end a keeper that hangs, so it gives a start, and then a drop, this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Hosts the fixture that the standard input names, and exits.
pub fn keep() -> ! {
    if let Err(error) = host() {
        eprintln!("cannot host the fixture: {error}");
        std::process::exit(1);
    }
    std::process::exit(0)
}

fn host() -> io::Result<()> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in platform::termination_signals().into_iter().chain([signal_hook::consts::SIGINT]) {
        signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
    }
    let mut order = Vec::new();
    platform::take_stdin()?.read_to_end(&mut order)?;
    let order: Order = packed::decode(&order)?;
    let folder = Folder::open(&order)?;
    let _alive = match folder.claim() {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
        claim => claim?,
    };

    let owners = Owners::with_inputs_from(Arc::new(Keepers::for_a_keeper(&order.run)));
    let is_wanted = || !order.run.has_ended() && !is_signalled.load(Ordering::SeqCst);
    let served = serve(&folder, &owners, &order, &is_wanted);
    // This takes the handle's place, so that it is gone even if the drop crashes.
    let why = served.map_or_else(|error| error.to_string(), |()| "it was told to end".to_owned());
    let _ = folder.write_answer(Answer::failure(Cause::Error, format!("the fixture's host has stopped: {why}")));

    wait_until_free(&folder, Lock::Tests, PATIENCE_WITH_TESTS);
    wait_until_free(&folder, Lock::Keepers, PATIENCE);
    let clock = Clock::set(Duration::ZERO);
    let Stopped { drops, left } = owners.stop(clock, PATIENCE, &|| clock.now() > 2 * PATIENCE);
    let failures = drops.actions.iter().flat_map(|drop| &drop.outcome.details).map(|detail| detail.message.clone());
    let failure = failures.chain(left.iter().map(ToString::to_string)).reduce(|all, next| format!("{all}\n{next}"));
    folder.leave_failure(order.recipe.name(), failure);
    folder.remove();
    if !left.is_empty() {
        platform::kill_own_group();
    }
    Ok(())
}

fn serve(folder: &Folder, owners: &Owners, order: &Order, is_wanted: &dyn Fn() -> bool) -> io::Result<()> {
    earlier::wait_for(&earlier::stopping(), is_wanted);
    let mut starting = is_wanted().then(|| owners.ask(&order.recipe));
    while is_wanted() {
        match starting.as_ref().map(|answer| answer.recv_timeout(POLL)) {
            Some(Ok(answer)) => {
                platform::flush_stdout_if_free();
                folder.write_answer(answer)?;
                starting = None;
            }
            Some(Err(_)) => {}
            None => std::thread::sleep(POLL),
        }
    }
    Ok(())
}

fn wait_until_free(folder: &Folder, lock: Lock, patience: Duration) {
    let began = Instant::now();
    while folder.is_held(lock).unwrap_or(false) && began.elapsed() < patience {
        std::thread::sleep(POLL);
    }
}
