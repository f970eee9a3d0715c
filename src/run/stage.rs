//! Runs scenarios and run hooks in this process, on the chosen engine.

use std::io::Write;
use std::sync::Arc;

use cwt_core::event::Event;
use cwt_core::exec::{Context, Environment, Interrupt, Library, Notes, State};
use cwt_core::gherkin::ast::Document;
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::plan::Action;
use cwt_core::step_table::HookId;
use cwt_vm::{Engine, Hooks, Program, Traced, TreeWalker, crosscheck};

use crate::executor::ProcessExecutor;
use crate::options::{EngineChoice, Execution};

/// One scenario, in the forms that the two engines need.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub document: &'a Document,
    pub program: &'a Program,
    pub line: u32,
    /// The hooks that `program` was compiled with.
    pub hooks: Hooks,
}

pub struct Stage {
    pub environment: Environment,
    execution: Execution,
}

impl Stage {
    pub fn new(library: &Arc<Library>, execution: Execution) -> Self {
        let mut environment = Environment::new(Arc::clone(library), &ProcessExecutor);
        environment.continue_on_failure = execution.continue_on_failure;
        Self { environment, execution }
    }

    /// Runs a scenario with fresh state, and drops the state.
    pub fn attempt(&self, script: Script<'_>, interrupt: &Interrupt, sink: &mut dyn FnMut(Event)) {
        let whole = |engine, sink: &mut dyn FnMut(Event)| {
            let mut state = State::default();
            let mut context = Context::new(&self.environment, &mut state, interrupt, sink);
            self.play(script, engine, &mut context);
            context.teardown();
        };
        match self.execution.engine {
            EngineChoice::Both => self.on_both(whole, sink),
            engine => whole(engine, &mut |event| self.delayed(event, sink)),
        }
    }

    /// Has `play` run something on each engine. Only the VM's events go to `sink`, and then how they compare.
    pub fn on_both(&self, mut play: impl FnMut(EngineChoice, &mut dyn FnMut(Event)), sink: &mut dyn FnMut(Event)) {
        let (mut vm, mut walker) = (Vec::new(), Vec::new());
        play(EngineChoice::Vm, &mut |event| {
            vm.push(event.clone());
            self.delayed(event, sink);
        });
        // A time-out or Ctrl-C is no effect of an engine, and leaves no time for a second run.
        if vm.iter().any(|event| matches!(event, Event::Finished(outcome) if outcome.was_cut_short())) {
            return;
        }
        sink(Event::Started(Action::Crosscheck));
        play(EngineChoice::TreeWalk, &mut |event| walker.push(event));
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
    pub fn play(
        &self,
        Script { document, program, line, hooks }: Script<'_>,
        engine: EngineChoice,
        context: &mut Context<'_>,
    ) {
        let write = &|line: &str| _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
        match engine {
            EngineChoice::TreeWalk => TreeWalker { document, hooks }.run(line, context),
            _ if self.execution.trace => Traced { program, write }.run(line, context),
            _ => program.run(line, context),
        }
    }

    /// Runs `#[before_all]` or `#[after_all]` hooks. Each runs, whatever became of the others.
    pub fn run_hooks(&self, hooks: &[HookId], sink: &mut dyn FnMut(Event)) {
        let (mut state, interrupt) = (State::default(), Interrupt::default());
        let mut context = Context::new(&self.environment, &mut state, &interrupt, sink);
        for &hook in hooks {
            context.emit(Event::Started(Action::Hook(hook)));
            let outcome = context.call_hook(hook, None);
            context.finish(outcome);
        }
    }

    /// Runs the `#[after_all]` hooks, and drops the run fixtures.
    pub fn close(&self, after_all: &[HookId], sink: &mut dyn FnMut(Event)) {
        self.run_hooks(after_all, sink);
        Context::new(&self.environment, &mut self.environment.take_run_fixtures(), &Interrupt::default(), sink)
            .teardown();
    }

    /// As `close`, for the end of a whole run, which also answers for its other threads.
    pub fn close_process(&self, after_all: &[HookId], sink: &mut dyn FnMut(Event)) {
        self.close(after_all, sink);
        let details = Notes::take_stray_checks();
        if !details.is_empty() {
            sink(Event::Started(Action::StrayChecks));
            sink(Event::Finished(Outcome { status: Status::Failed, details }));
        }
    }
}
