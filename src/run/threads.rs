//! A host's side of the protocol: the worker threads of this process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use cwt_core::event::Event;
use cwt_core::exec::{self, Culprit, Hosting, Interrupt, Library, Lifetime, Stray, StrayWatcher};
use cwt_core::lock;
use cwt_core::overhead::{self, Timekeeper};
use cwt_os::background::recv_soon;
use cwt_plan::ScenarioId;
use cwt_results::record::Attempt;
use cwt_vm::Resolver;

use super::protocol::{Host, Replier, Reply, Request, Setup, Task, TaskState, WorkerId};
use super::stopwatch::Stopwatch;
use super::test_code::TestCode;
use crate::engines::{Engines, Script};
use crate::executor::sleep;

/// Progress of more bytes than this may take a while to get through a pipe.
const BULKY: usize = 32 << 10;

/// A worker process reports no shorter sleep, since another process would take longer than that to start.
const SHORTEST_ISOLATED_SLEEP: Duration = Duration::from_millis(2);

/// Where a host finds the scenarios that it is asked to run.
pub trait Scripts: Send + Sync {
    fn with_script(&self, id: ScenarioId, run: &mut dyn FnMut(Script<'_>));

    /// What has resolved the scenario's steps.
    fn resolver(&self, id: ScenarioId) -> &Resolver;
}

/// When a worker reports its progress.
#[derive(Clone, Copy, PartialEq)]
pub enum Reporting {
    /// Before each action, since that may be the last thing that its process does.
    Eagerly,
    /// At the end of its task, and when [`Host::collect`] asks. That is many times cheaper.
    WhenAsked,
}

/// What the workers of a host share. An abandoned thread keeps it alive.
struct Shared {
    engines: Engines,
    setup: Setup,
    scripts: Arc<dyn Scripts>,
    reply: Replier,
    reporting: Reporting,
}

pub struct Threads {
    shared: Arc<Shared>,
    /// By id.
    workers: Vec<Option<Handle>>,
    _strays: Arc<dyn StrayWatcher>,
}

enum Order {
    Start(Task, Duration),
    Proceed,
}

struct Handle {
    orders: Sender<Order>,
    state: Arc<WorkerState>,
    /// Whether its task is one whose progress it reports only when asked.
    is_silent: bool,
}

#[derive(Default)]
struct WorkerState {
    interrupt: Interrupt,
    /// What it has recorded and not reported. `None` between tasks.
    progress: Mutex<Option<Attempt>>,
    /// The current folder before its scenario, if that is to be put back.
    folder: Mutex<Option<PathBuf>>,
}

struct Strays {
    test_code: TestCode,
    reply: Replier,
}

impl StrayWatcher for Strays {
    fn culprit(&self, file: &str) -> Option<Culprit> {
        self.test_code.culprit(file)
    }

    fn hear(&self, stray: Stray) {
        (self.reply)(Reply::Stray(stray));
    }
}

/// Replies with the failures on this process's other threads, for as long as the result lives.
pub fn watch_strays(library: Arc<Library>, setup: &Setup, reply: Replier) -> Arc<dyn StrayWatcher> {
    let strays: Arc<dyn StrayWatcher> = Arc::new(Strays { test_code: TestCode::new(library, setup), reply });
    exec::watch_strays(Arc::downgrade(&strays));
    strays
}

impl Threads {
    pub fn new(
        library: Arc<Library>,
        setup: Setup,
        scripts: Arc<dyn Scripts>,
        hosting: Arc<dyn Hosting>,
        reply: Replier,
        reporting: Reporting,
    ) -> Self {
        let strays = watch_strays(Arc::clone(&library), &setup, Arc::clone(&reply));
        let announce = Arc::clone(&reply);
        let listener = move |names: Vec<&str>| announce(Reply::Fixtures(names.into_iter().map(String::from).collect()));
        let engines = Engines::new(library, setup.execution, hosting, Some(Box::new(listener)));
        Self {
            shared: Arc::new(Shared { engines, setup, scripts, reply, reporting }),
            workers: Vec::new(),
            _strays: strays,
        }
    }

    fn start(&mut self, id: WorkerId, task: Task, now: Duration) {
        if self.workers.len() <= id.0 {
            self.workers.resize_with(id.0 + 1, || None);
        }
        let handle = self.workers[id.0].get_or_insert_with(|| spawn(id, &self.shared));
        handle.is_silent = !matches!(task, Task::Scenario { is_in_lockstep: true, .. });
        // A cancellation may have come too late for the last task.
        handle.state.interrupt.clear();
        let _ = handle.orders.send(Order::Start(task, now));
    }

    fn handle(&self, id: WorkerId) -> Option<&Handle> {
        self.workers.get(id.0)?.as_ref()
    }
}

impl Host for Threads {
    fn send(&mut self, request: Request) {
        match request {
            Request::Start { worker, task, now } => self.start(worker, task, now),
            Request::Proceed(id) => _ = self.handle(id).map(|handle| handle.orders.send(Order::Proceed)),
            Request::Cancel(id, reason) => _ = self.handle(id).map(|handle| handle.state.interrupt.raise(reason)),
            Request::Abandon(id) => {
                if let Some(Handle { state, .. }) = self.workers.get_mut(id.0).and_then(Option::take) {
                    state.interrupt.abandon();
                    let _ = lock(&state.folder).as_ref().map(std::env::set_current_dir);
                }
            }
            Request::Exit => {}
        }
    }

    fn collect(&mut self) -> Vec<Reply> {
        let progress = |id| {
            let handle = self.handle(id).filter(|handle| handle.is_silent)?;
            let progress = lock(&handle.state.progress).as_mut()?.take_progress();
            Some(Reply::Progress { worker: id, progress, state: TaskState::Running })
        };
        (0..self.workers.len()).map(WorkerId).filter_map(progress).collect()
    }
}

fn spawn(id: WorkerId, shared: &Arc<Shared>) -> Handle {
    let (sender, orders) = channel();
    let state = Arc::<WorkerState>::default();
    let own_shared = Arc::clone(shared);
    let own_state = Arc::clone(&state);
    let work = move || {
        let stopwatch = Rc::new(Stopwatch::new(id, Arc::clone(&own_shared.reply)));
        overhead::keep_time_with(Rc::clone(&stopwatch) as _);
        Worker { id, shared: own_shared, state: own_state, orders, stopwatch }.work();
    };
    let builder = crate::executor::thread(format!("cwt-{}", id.0));
    let thread = builder.spawn(work);
    let reply = Arc::clone(&shared.reply);
    // A thread that ends in the middle of a task would leave the run waiting for ever. Joining one
    // that was ended from outside, as some systems do after a stack overflow, panics.
    std::thread::spawn(move || match thread.map(|thread| catch_unwind(AssertUnwindSafe(|| thread.join()))) {
        Ok(Ok(Ok(()))) => {}
        Ok(_) => reply(Reply::Broken(id, "a worker thread has died".to_owned())),
        Err(error) => {
            reply(Reply::Broken(id, format!("cannot start a thread: {error}; lower --test-threads or RUST_MIN_STACK")))
        }
    });
    Handle { orders: sender, state, is_silent: true }
}

struct Worker {
    id: WorkerId,
    shared: Arc<Shared>,
    state: Arc<WorkerState>,
    orders: Receiver<Order>,
    stopwatch: Rc<Stopwatch>,
}

impl Worker {
    fn work(&self) {
        let Shared { engines, setup, scripts, .. } = &*self.shared;
        let interrupt = &self.state.interrupt;
        if setup.reports_sleep {
            self.report_sleep();
        }
        while let Ok(Order::Start(task, now)) = self.orders.recv() {
            self.stopwatch.reset(now);
            match task {
                Task::Open => self.perform(now, 0, false, |sink| engines.open(&setup.before_all, interrupt, sink)),
                Task::Close => self.perform(now, 0, false, |sink| engines.close(&setup.after_all, interrupt, sink)),
                Task::CloseFeature(path) => {
                    self.perform(now, 0, false, |sink| engines.drop_shared(Lifetime::Feature(&path), interrupt, sink))
                }
                Task::Scenario { id, is_in_lockstep, is_alone, trial } => {
                    let folder = if is_alone { std::env::current_dir().ok() } else { None };
                    lock(&self.state.folder).clone_from(&folder);
                    let patience = trial.as_ref().map(|trial| trial.patience);
                    let run = &mut |script: Script<'_>| {
                        let actions = script.case.before.len() + script.case.steps.len() + script.case.after.len() + 1;
                        self.perform(now, actions, is_in_lockstep, |sink| {
                            engines.attempt(script, folder.as_deref(), patience, interrupt, sink)
                        });
                    };
                    match trial.and_then(|trial| trial.mutation) {
                        None => scripts.with_script(id, run),
                        Some(mutation) => scripts.with_script(id, &mut |script| {
                            mutation.with_script(script.case, scripts.resolver(id), run)
                        }),
                    }
                }
            }
        }
    }

    fn report_sleep(&self) {
        let id = self.id;
        let reply = Arc::clone(&self.shared.reply);
        let shortest =
            if self.shared.reporting == Reporting::WhenAsked { Duration::ZERO } else { SHORTEST_ISOLATED_SLEEP };
        sleep::listen(sleep::Listener { shortest, tell: Box::new(move |now| reply(Reply::Activity(id, now))) });
    }

    /// Records a task that is expected to have this many actions, and replies.
    fn perform(&self, now: Duration, actions: usize, is_in_lockstep: bool, task: impl FnOnce(&mut dyn FnMut(Event))) {
        let reports_each_start = is_in_lockstep || self.shared.reporting == Reporting::Eagerly;
        let mut attempt = Attempt::new(now);
        attempt.actions.reserve_exact(actions);
        *lock(&self.state.progress) = Some(attempt);
        task(&mut |event| {
            if event.restates_plan() {
                return;
            }
            if let Event::InStepFunction(is_inside) = event {
                return (self.shared.reply)(Reply::InStepFunction(self.id, is_inside));
            }
            let is_start = matches!(event, Event::Started(_));
            if is_start {
                self.stopwatch.begin_action();
            }
            if let Some(progress) = &mut *lock(&self.state.progress) {
                progress.record(event, &self.stopwatch.clock());
            }
            if is_start && reports_each_start {
                self.report_start(is_in_lockstep);
            }
        });
        let progress = lock(&self.state.progress).take();
        if self.is_bulky(progress.as_ref()) {
            self.stopwatch.stop();
        }
        self.report(progress, TaskState::Done);
    }

    fn report_start(&self, is_in_lockstep: bool) {
        let progress = lock(&self.state.progress).as_mut().map(Attempt::take_progress);
        if is_in_lockstep {
            self.report(progress, TaskState::Waiting);
            let _ = recv_soon(&self.orders).or_else(|| self.orders.recv().ok());
        } else if self.is_bulky(progress.as_ref()) {
            overhead::off_the_clock(|| self.report(progress, TaskState::Running));
        } else {
            self.report(progress, TaskState::Running);
        }
        // Reporting is no part of the action's time.
        if let Some(running) = lock(&self.state.progress).as_mut().and_then(|progress| progress.running.as_mut()) {
            running.started = self.stopwatch.clock().now();
        }
    }

    fn is_bulky(&self, progress: Option<&Attempt>) -> bool {
        matches!((self.shared.reporting, progress), (Reporting::Eagerly, Some(progress)) if progress.weight() > BULKY)
    }

    fn report(&self, progress: Option<Attempt>, state: TaskState) {
        if let Some(progress) = progress {
            (self.shared.reply)(Reply::Progress { worker: self.id, progress, state });
        }
    }
}
