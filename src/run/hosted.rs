//! A run's hosted fixtures: who starts them, and their part in its ending.

use std::sync::Arc;
use std::time::Duration;

use cwt_core::exec::registered::FixtureBody;
use cwt_core::exec::{Hosting, Library, Registry, StrayWatcher};
use cwt_project::options::Options;
use cwt_reports::{Feed, RunEvent};
use cwt_results::ledger::Ledger;
use cwt_results::record::Clock;

use super::protocol::{Replier, Setup};
use super::termination;
use super::threads;
use crate::hosted::nextest::{AfterKeepers, Keepers};
use crate::hosted::{Owners, Stopped};

pub fn hosting(owners: &Owners, options: &Options) -> Arc<dyn Hosting> {
    if let Some(test) = options.start.nextest_test() {
        Arc::new(Keepers::for_a_test(&test.run, owners.clone()))
    } else {
        Arc::new(AfterKeepers(owners.clone()))
    }
}

/// One watcher serves all suites, since hosted fixtures outlive each. Its test code is where the fixtures are.
pub fn watch_strays(setups: &[Setup], reply: Replier) -> Option<Arc<dyn StrayWatcher>> {
    let mut fixtures = Registry::all().fixtures;
    fixtures.retain(|fixture| matches!(fixture.body, FixtureBody::Hosted(_)));
    let setup = setups.first().filter(|_| !fixtures.is_empty())?;
    Some(threads::watch_strays(Arc::new(Library::new(Registry { fixtures, ..Registry::default() })), setup, reply))
}

/// Drops the owners. Every worker must have ended by now. `patience` is for a start that is still under way.
pub fn stop(owners: &Owners, ledger: &mut Ledger, reports: Feed, clock: Clock, patience: Duration) {
    let waiting = |name| format!("the fixture `{name}` is still starting; it is dropped as soon as it has started");
    cwt_reports::print_notes(&owners.starting().into_iter().map(waiting).collect::<Vec<_>>());
    let Stopped { drops, left } =
        owners.stop(clock, patience, &|| termination::is_in_a_hurry() || termination::is_exit_called());
    ledger.problems.extend(left);
    if !drops.actions.is_empty() {
        // They belong to no suite, and a drop needs none to be shown.
        ledger.enter_run_hooks(0, &drops);
        reports.send(vec![RunEvent::RunHooks { suite: 0, hooks: drops }]);
    }
}
