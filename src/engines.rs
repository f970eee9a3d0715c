//! Runs scenarios and run hooks on this thread, on the chosen engine or on both.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use cwt_core::event::Event;
use cwt_core::exec::{Context, Environment, FixtureListener, Hosting, Interrupt, Library, Lifetime, State};
use cwt_core::gherkin::ast::Document;
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::overhead::off_the_clock;
use cwt_core::plan::{Action, Case};
use cwt_core::step_table::HookId;
use cwt_project::options::{EngineChoice, Execution};
use cwt_vm::{Engine, Hooks, Program, Traced, TreeWalker, crosscheck};

use crate::executor::{ProcessExecutor, in_scenario};

/// One scenario, in the forms that the two engines need.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    /// Only the tree walker asks for it.
    pub document: &'a dyn Fn() -> &'a Document,
    pub program: &'a Program,
    /// One of the program's cases.
    pub case: &'a Case,
    /// The hooks that `program` was compiled with.
    pub hooks: Hooks,
}

/// A scenario's state on the chosen engine, and under `--engine both` also on the tree walker.
pub type States = [State; 2];

pub struct Engines {
    pub environment: Environment,
    execution: Execution,
    /// The `#[before_all]` hooks that have called `skip!()`.
    skipped_hooks: OnceLock<Vec<HookId>>,
}

impl Engines {
    pub fn new(
        library: Arc<Library>,
        execution: Execution,
        hosting: Arc<dyn Hosting>,
        listener: Option<FixtureListener>,
    ) -> Self {
        let mut environment = Environment::new(library, &ProcessExecutor);
        environment.hosting = Some(hosting);
        environment.continue_on_failure = execution.continue_on_failure;
        environment.is_updating = execution.update;
        environment.reports_steps = cfg!(feature = "tracing") || execution.engine == EngineChoice::Both;
        listener.into_iter().for_each(|listener| environment.listen_to_fixtures(listener));
        Self { environment, execution, skipped_hooks: OnceLock::new() }
    }

    /// Runs a scenario with fresh state, drops the state, and makes `folder` the current one again.
    /// `patience` is that of a trial.
    pub fn attempt(
        &self,
        script: Script<'_>,
        folder: Option<&Path>,
        patience: Option<Duration>,
        interrupt: &Interrupt,
        sink: &mut dyn FnMut(Event),
    ) {
        if self.is_skipped(script.case) {
            return skip(script.case, sink);
        }
        self.on_each(&mut States::default(), interrupt, sink, &|engine, context| {
            context.patience = patience;
            self.play(script, engine, context);
            context.teardown();
            if let Some(folder) = folder {
                interrupt.halt_if_abandoned();
                // If the scenario has removed it, those that need it say so themselves.
                let _ = std::env::set_current_dir(folder);
            }
        });
    }

    /// Whether a `#[before_all]` hook whose tags fit this scenario has skipped.
    pub fn is_skipped(&self, case: &Case) -> bool {
        let fits = |id: &HookId| self.environment.library.table.hooks[id.0 as usize].applies_to(&case.header.tags);
        matches!(self.skipped_hooks.get(), Some(hooks) if hooks.iter().any(fits))
    }

    /// Has `work` do something on each chosen engine. Only the first engine's events go to `sink`,
    /// and then how the two compare.
    pub fn on_each(
        &self,
        [first, second]: &mut States,
        interrupt: &Interrupt,
        sink: &mut dyn FnMut(Event),
        work: &dyn Fn(EngineChoice, &mut Context<'_>),
    ) {
        let on = |engine, state: &mut State, sink: &mut dyn FnMut(Event)| {
            in_scenario(&self.environment, state, interrupt, sink, |context| work(engine, context));
        };
        match self.execution {
            Execution { engine: EngineChoice::Both, .. } => {}
            Execution { engine, step_delay: None, .. } => return on(engine, first, sink),
            Execution { engine, .. } => return on(engine, first, &mut |event| self.delayed(event, sink)),
        }
        let mut vm = Vec::new();
        let mut walker = Vec::new();
        on(EngineChoice::Vm, first, &mut |event| {
            vm.push(event.clone());
            self.delayed(event, sink);
        });
        // A time-out or a signal is no effect of an engine, and leaves no time for a second run.
        if vm.iter().any(|event| matches!(event, Event::Finished(outcome) if outcome.was_cut_short())) {
            return;
        }
        sink(Event::Started(Action::Crosscheck));
        on(EngineChoice::TreeWalk, second, &mut |event| walker.push(event));
        sink(Event::Finished(match crosscheck::compare(&vm, &walker, &self.environment.library.table) {
            Ok(()) => Outcome::of(Status::Passed),
            Err(difference) => Outcome::failed(Detail::new(Cause::Mismatch, difference)),
        }));
    }

    fn delayed(&self, event: Event, sink: &mut dyn FnMut(Event)) {
        let is_step = matches!(event, Event::Started(Action::Step(_)));
        sink(event);
        if let Some(delay) = self.execution.step_delay.filter(|_| is_step) {
            std::thread::sleep(delay);
        }
    }

    /// Runs a scenario on one engine, and leaves its state in the context.
    pub fn play(&self, script: Script<'_>, engine: EngineChoice, context: &mut Context<'_>) {
        let Script { document, program, hooks, .. } = script;
        let line = script.case.header.location.line;
        let write = &|line: &str| _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
        match engine {
            EngineChoice::TreeWalk => TreeWalker { document: off_the_clock(document), hooks }.run(line, context),
            _ if self.execution.trace => Traced { program, write }.run(line, context),
            _ => program.run(line, context),
        }
    }

    /// Runs the `#[before_all]` hooks.
    pub fn open(&self, before_all: &[HookId], interrupt: &Interrupt, sink: &mut dyn FnMut(Event)) {
        #[cfg(feature = "tracing")]
        let _subscriber = crate::traces::lend_subscriber();
        let statuses = self.run_hooks(before_all, interrupt, sink);
        let skipped = before_all.iter().zip(statuses).filter(|(_, status)| *status == Status::Skipped);
        self.skipped_hooks.get_or_init(|| skipped.map(|(hook, _)| *hook).collect());
    }

    /// Drops what is left of the feature fixtures, runs the `#[after_all]` hooks, and drops the run fixtures.
    pub fn close(&self, after_all: &[HookId], interrupt: &Interrupt, sink: &mut dyn FnMut(Event)) {
        self.drop_shared(Lifetime::AnyFeature, interrupt, sink);
        self.run_hooks(after_all, interrupt, sink);
        self.drop_shared(Lifetime::Run, interrupt, sink);
    }

    pub fn drop_shared(&self, lifetime: Lifetime<'_>, interrupt: &Interrupt, sink: &mut dyn FnMut(Event)) {
        Context::new(&self.environment, &mut State::default(), interrupt, sink).drop_shared(lifetime);
    }

    /// Each hook runs, whatever became of the others.
    fn run_hooks(&self, hooks: &[HookId], interrupt: &Interrupt, sink: &mut dyn FnMut(Event)) -> Vec<Status> {
        let mut state = State::default();
        let mut context = Context::new(&self.environment, &mut state, interrupt, sink);
        let run = |&hook: &HookId| {
            context.emit(Event::Started(Action::Hook(hook)));
            let outcome = context.call_hook(hook, None);
            let status = outcome.status;
            context.finish(outcome);
            status
        };
        hooks.iter().map(run).collect()
    }
}

/// Gives the events of a scenario of which nothing is called.
pub fn skip(case: &Case, sink: &mut dyn FnMut(Event)) {
    for action in case.actions() {
        sink(Event::Started(action));
        sink(Event::Finished(Outcome::of(case.status_unrun(action))));
    }
}
