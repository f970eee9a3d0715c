//! Scenarios whose state outlives them, so that the REPL can go on with it and a crosscheck can read it.

use std::sync::Arc;
use std::time::Duration;

use cwt_core::definition::HookKind;
use cwt_core::exec::{Interrupt, Library};
use cwt_core::plan::Case;
use cwt_core::step_table::{Hook, HookId};
use cwt_project::options::Execution;
use cwt_results::record::{Attempt, Clock};

use crate::engines::{self, Engines, Script, States};
use crate::hosted::Owners;

pub struct Session {
    engines: Engines,
    owners: Owners,
    pub states: States,
    after_all: Vec<HookId>,
}

impl Session {
    /// Runs the `#[before_all]` hooks that fit, and gives how they went.
    pub fn open(library: Arc<Library>, execution: Execution, fits: impl Fn(&Hook) -> bool) -> (Self, Attempt) {
        let [before_all, after_all] =
            [HookKind::BeforeAll, HookKind::AfterAll].map(|kind| library.table.hooks_where(kind, &fits));
        let owners = Owners::default();
        let engines = Engines::new(library, execution, Arc::new(owners.clone()), None);
        let hooks = Attempt::of(|sink| engines.open(&before_all, &Interrupt::default(), sink));
        (Self { engines, owners, states: States::default(), after_all }, hooks)
    }

    /// The attempt of a scenario that a `#[before_all]` hook has skipped.
    pub fn skipped(&self, case: &Case) -> Option<Attempt> {
        self.engines.is_skipped(case).then(|| Attempt::of(|sink| engines::skip(case, sink)))
    }

    /// Runs a scenario, or a part of one, with the state as it is.
    pub fn play(&mut self, script: Script<'_>) -> Attempt {
        let Self { engines, states, .. } = self;
        Attempt::of(|sink| {
            engines
                .on_each(states, &Interrupt::default(), sink, &|engine, context| engines.play(script, engine, context));
        })
    }

    /// Drops the state.
    pub fn tear_down(&mut self) -> Attempt {
        let Self { engines, states, .. } = self;
        Attempt::of(|sink| engines.on_each(states, &Interrupt::default(), sink, &|_, context| context.teardown()))
    }

    /// Runs the `#[after_all]` hooks, unless they have run, and drops the run fixtures and then the hosted ones.
    pub fn close(&mut self) -> Attempt {
        let after_all = std::mem::take(&mut self.after_all);
        let mut attempt = Attempt::of(|sink| self.engines.close(&after_all, &Interrupt::default(), sink));
        attempt.extend(self.owners.stop(Clock::set(attempt.ended), Duration::MAX, &|| false).drops);
        attempt
    }
}
