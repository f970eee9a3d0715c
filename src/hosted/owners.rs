//! The hosted fixtures that this process owns.
//!
//! Each has a thread of its own from its start to its drop. So no scenario's time limit cuts a start
//! short, and an owner need not be `Send`.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::event::Event;
use cwt_core::exec::{Answer, Context, Environment, Hosting, Interrupt, Recipe, State};
use cwt_core::lock;
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::plan::Action;
use cwt_results::record::{Attempt, Clock};

use crate::executor::{self, ProcessExecutor};

const POLL: Duration = Duration::from_millis(10);
/// How long the fixtures have in all, once nobody is going to wait for a slow clean-up.
const PATIENCE_IN_A_HURRY: Duration = Duration::from_secs(2);

/// Starts each fixture once, and keeps its owner until [`stop`](Self::stop).
#[derive(Clone, Default)]
pub struct Owners {
    fixtures: Arc<Mutex<Fixtures>>,
    /// Who hosts the fixtures that these take, if not this process.
    inputs: Option<Arc<dyn Hosting>>,
}

#[derive(Default)]
struct Fixtures {
    /// Each with those who wait for it.
    starting: Vec<(Recipe, Vec<Sender<Answer>>)>,
    /// In the order in which their starts have ended, so each comes after those that it takes.
    started: Vec<Started>,
    is_stopped: bool,
}

struct Started {
    recipe: Recipe,
    answer: Answer,
    /// Has the owner dropped, and takes where to say how that went.
    stop: Sender<Sender<Outcome>>,
}

/// What has come of dropping the owners.
pub struct Stopped {
    /// It has no action if nothing had started.
    pub drops: Attempt,
    /// A warning for each owner that is left.
    pub left: Vec<Diagnostic>,
}

impl Hosting for Owners {
    fn ask(&self, recipe: &Recipe) -> Receiver<Answer> {
        let (sender, answer) = channel();
        let mut fixtures = lock(&self.fixtures);
        if fixtures.is_stopped {
            let _ = sender.send(Answer::failure(Cause::Error, "the run has ended"));
        } else if let Some(started) = fixtures.started.iter().find(|started| started.recipe == *recipe) {
            let _ = sender.send(started.answer.clone());
        } else if let Some((_, waiting)) = fixtures.starting.iter_mut().find(|(starting, _)| starting == recipe) {
            waiting.push(sender);
        } else {
            let owners = self.clone();
            let own_recipe = recipe.clone();
            match executor::thread(format!("cwt-{}", recipe.name())).spawn(move || owners.host(own_recipe)) {
                Ok(_) => fixtures.starting.push((recipe.clone(), vec![sender])),
                Err(error) => _ = sender.send(Answer::failure(Cause::Crash, format!("cannot start a thread: {error}"))),
            }
        }
        answer
    }
}

impl Owners {
    /// For fixtures whose own hosted fixtures are elsewhere.
    pub fn with_inputs_from(inputs: Arc<dyn Hosting>) -> Self {
        Self { fixtures: Arc::default(), inputs: Some(inputs) }
    }

    /// The whole life of one fixture.
    fn host(&self, recipe: Recipe) {
        let mut environment = Environment::new(Arc::new(recipe.library()), &ProcessExecutor);
        environment.hosting = Some(self.inputs.clone().unwrap_or_else(|| Arc::new(self.clone())));
        let mut state = State::default();
        let interrupt = Interrupt::default();

        let mut attachments = Vec::new();
        let sink = &mut |event| {
            if let Event::Attached(attachment) | Event::AttachedOnce(attachment) = event {
                attachments.push(attachment);
            }
        };
        let handle = Context::new(&environment, &mut state, &interrupt, sink).start_hosted(&recipe);
        let asked_to_stop = self.publish(recipe, Answer { handle, attachments });

        let report = asked_to_stop.recv();
        let drops = Attempt::of(|sink| Context::new(&environment, &mut state, &interrupt, sink).teardown());
        let outcome = drops.actions.into_iter().next().map_or(Outcome::of(Status::Passed), |drop| drop.outcome);
        let _ = report.map(|report| report.send(outcome));
    }

    fn publish(&self, recipe: Recipe, answer: Answer) -> Receiver<Sender<Outcome>> {
        let (stop, asked_to_stop) = channel();
        let mut fixtures = lock(&self.fixtures);
        for (_, waiting) in fixtures.starting.extract_if(.., |(starting, _)| *starting == recipe) {
            waiting.iter().for_each(|asker| _ = asker.send(answer.clone()));
        }
        // One that comes too late finds the channel closed, and is dropped at once.
        if !fixtures.is_stopped {
            fixtures.started.push(Started { recipe, answer, stop });
        }
        asked_to_stop
    }

    /// The names of those whose start has not ended.
    pub fn starting(&self) -> Vec<&'static str> {
        lock(&self.fixtures).starting.iter().map(|(recipe, _)| recipe.name()).collect()
    }

    /// Drops the owners, newest first. A start that is under way has `patience` to end, so that it is not lost.
    pub fn stop(&self, clock: Clock, patience: Duration, is_in_a_hurry: &dyn Fn() -> bool) -> Stopped {
        let began = Instant::now();
        let mut hurried = None;
        let mut time_in_a_hurry = || {
            hurried = hurried.or_else(|| is_in_a_hurry().then(Instant::now));
            hurried.map_or(Duration::ZERO, |since| since.elapsed())
        };
        while !self.starting().is_empty() && began.elapsed() < patience && time_in_a_hurry() < PATIENCE_IN_A_HURRY / 2 {
            std::thread::sleep(POLL);
        }
        let mut fixtures = lock(&self.fixtures);
        fixtures.is_stopped = true;
        let starting = std::mem::take(&mut fixtures.starting);
        let started = std::mem::take(&mut fixtures.started);
        drop(fixtures);

        let mut left: Vec<_> =
            starting.iter().map(|(recipe, _)| not_dropped(recipe, "it was still starting")).collect();
        let mut drops = Attempt::new(clock.now());
        let mut outcome = Outcome::of(Status::Passed);
        for Started { recipe, stop, .. } in started.iter().rev() {
            let (report, dropped) = channel();
            let _ = stop.send(report);
            loop {
                match dropped.recv_timeout(POLL) {
                    Ok(next) => outcome.merge(next),
                    Err(RecvTimeoutError::Timeout) if time_in_a_hurry() < PATIENCE_IN_A_HURRY => continue,
                    Err(RecvTimeoutError::Timeout) => {
                        left.push(not_dropped(recipe, "the clean-up did not end in time"))
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        let message = format!("in the drop of `{}`: its thread has died", recipe.name());
                        outcome.merge(Outcome::failed(Detail::new(Cause::Crash, message)));
                    }
                }
                break;
            }
        }
        if !started.is_empty() {
            drops.record(Event::Started(Action::Teardown), &clock);
            drops.record(Event::Finished(outcome), &clock);
        }
        Stopped { drops, left }
    }
}

fn not_dropped(recipe: &Recipe, why: &str) -> Diagnostic {
    Diagnostic::warning(format!("the fixture `{}` was not dropped: {why}", recipe.name()))
        .help("what it has started or created may still be there")
}
