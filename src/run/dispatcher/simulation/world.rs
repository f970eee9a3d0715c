//! Everything around the dispatcher: workers that misbehave, processes that die, slow pipes, a reader and a clock.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use cwt_core::attachment::Attachment;
use cwt_core::exec::{Stray, StrayId};
use cwt_core::outcome::{Cause, Detail, Outcome, Status};
use cwt_core::plan::Action;
use cwt_core::step_table::HookId;
use cwt_plan::Plan;
use cwt_results::ledger::Exit;
use cwt_results::record::{ActionResult, Attempt};
use fastrand::Rng;

use super::truth::{TICK, Truth};
use crate::executor::sleep::Activity;
use crate::run::dispatcher::{Command, Dispatcher, Message, Settings, Signal};
use crate::run::protocol::{Death, HostId, Reply, Request, Task, TaskState, WorkerId};

enum SimulatedEvent {
    Tick,
    Tell(Message),
    /// A request reaches its host.
    Hear(HostId, Request),
    /// A worker's action with this serial number ends by itself.
    End(WorkerId, u64, Status),
    /// A worker in the action with this serial number falls asleep or wakes.
    Become(WorkerId, u64, Activity),
    Die {
        host: HostId,
        is_success: bool,
    },
}

struct Worker {
    host: HostId,
    task: Task,
    actions: VecDeque<Action>,
    /// What it has recorded and not told.
    progress: Attempt,
    serial: u64,
    has_halted: bool,
    /// Whether its action gives way when it is cancelled.
    is_async: bool,
    activity: Activity,
    cancellation: Option<Detail>,
}

#[derive(Default)]
struct Host {
    is_dead: bool,
    has_started: bool,
    /// When the last message in each direction arrives. A pipe keeps their order.
    last_request: Duration,
    last_reply: Duration,
}

pub struct World {
    plan: Arc<Plan>,
    settings: Settings,
    dispatcher: Dispatcher,
    truth: Truth,
    rng: Rng,
    /// One action in this many misbehaves.
    odds: u32,
    now: Duration,
    future: BTreeMap<(Duration, u64), SimulatedEvent>,
    serial: u64,
    hosts: Vec<Host>,
    workers: BTreeMap<usize, Worker>,
    reader_busy_until: Duration,
}

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

impl World {
    pub fn new(plan: &Arc<Plan>, mut rng: Rng) -> Self {
        let most_awake = rng.usize(1..5);
        let is_isolated = rng.bool();
        let most_in_flight = most_awake + [0, 0, 1, 3][rng.usize(..4)];
        let settings = Settings {
            most_awake,
            most_in_flight,
            is_isolated,
            is_in_lockstep: most_in_flight == 1 && !is_isolated && rng.bool(),
            has_feature_fixtures: rng.u8(..3) == 0,
            is_dry_run: rng.u8(..40) == 0,
            fail_fast: rng.u8(..5) == 0,
            tries: Default::default(),
            slow: millis(300),
        };
        let mut order: Vec<_> = (0..plan.tests.len()).collect();
        if rng.bool() {
            rng.shuffle(&mut order);
        }
        Self {
            dispatcher: Dispatcher::new(Arc::clone(plan), order, settings.clone(), None),
            truth: Truth::new(Arc::clone(plan), settings.clone()),
            plan: Arc::clone(plan),
            settings,
            odds: [4, 12, 40, u32::MAX][rng.usize(..4)],
            rng,
            now: Duration::ZERO,
            future: BTreeMap::new(),
            serial: 0,
            hosts: Vec::new(),
            workers: BTreeMap::new(),
            reader_busy_until: Duration::ZERO,
        }
    }

    pub fn run(mut self) -> Exit {
        self.plan_at(Duration::ZERO, SimulatedEvent::Tick);
        let outside = [Message::Signal(Signal::Interrupt), Message::Signal(Signal::Terminate), Message::OutputClosed];
        for message in outside.into_iter().chain([Message::Signal(Signal::Interrupt)]) {
            if self.rng.u8(..20) == 0 {
                let latest = [40, 2000][self.rng.usize(..2)];
                self.plan_within(latest, SimulatedEvent::Tell(message));
            }
        }
        while !self.dispatcher.is_finished() {
            let ((now, _), event) = self.future.pop_first().expect("the clock ticks on");
            self.now = now;
            match event {
                SimulatedEvent::Tick => self.tick(),
                SimulatedEvent::Tell(message) => self.tell(message),
                SimulatedEvent::Hear(host, request) if !self.hosts[host.0].is_dead => self.hear(host, request),
                SimulatedEvent::End(id, serial, status)
                    if self.workers.get(&id.0).is_some_and(|it| it.serial == serial) =>
                {
                    self.end_action(id, status);
                }
                SimulatedEvent::Become(id, serial, activity)
                    if self.workers.get(&id.0).is_some_and(|it| it.serial == serial) =>
                {
                    self.set_activity(id, activity);
                }
                SimulatedEvent::Die { host, is_success } if !self.hosts[host.0].is_dead => self.die(host, is_success),
                _ => {}
            }
        }
        self.truth.check_the_end(&self.dispatcher.into_ledger())
    }

    fn plan_at(&mut self, at: Duration, event: SimulatedEvent) {
        self.serial += 1;
        self.future.insert((at, self.serial), event);
    }

    fn plan_within(&mut self, most_millis: u64, event: SimulatedEvent) {
        let at = self.now + millis(self.rng.u64(..=most_millis));
        self.plan_at(at, event);
    }

    fn misbehaves(&mut self) -> bool {
        self.rng.u32(..self.odds) == 0
    }

    /// Only a signal ends what has no limit, so one that does must follow.
    fn plan_rescue(&mut self) {
        for &signal in [&[Signal::Terminate][..], &[Signal::Interrupt; 2]][self.rng.usize(..2)] {
            self.plan_within(3000, SimulatedEvent::Tell(Message::Signal(signal)));
        }
    }

    fn tick(&mut self) {
        self.truth.check_the_time(self.now);
        let is_silent = !self.settings.is_isolated && !self.settings.is_in_lockstep;
        for id in self.workers.keys().copied().filter(|_| is_silent).collect::<Vec<_>>() {
            self.reply_progress(WorkerId(id), TaskState::Running);
        }
        self.plan_at(self.now, SimulatedEvent::Tell(Message::Tick));
        self.plan_at(self.now + TICK, SimulatedEvent::Tick);
    }

    fn tell(&mut self, message: Message) {
        self.truth.note_message(&message, self.now);
        for command in self.dispatcher.handle(message, self.now) {
            self.truth.check_command(&command);
            match command {
                Command::Spawn { host, .. } => {
                    self.hosts.push(Host::default());
                    if self.settings.is_isolated && self.misbehaves() && self.rng.bool() {
                        self.plan_within(30, SimulatedEvent::Die { host, is_success: false });
                    }
                }
                Command::Send(host, request) => {
                    let at = self.after_pipe(self.hosts[host.0].last_request);
                    self.hosts[host.0].last_request = at;
                    self.plan_at(at, SimulatedEvent::Hear(host, request));
                }
                Command::Kill(host) => self.plan_within(20, SimulatedEvent::Die { host, is_success: false }),
                Command::Report(_) => self.read_batch(),
            }
        }
        self.truth.check_that_no_core_is_wasted();
    }

    fn after_pipe(&mut self, last: Duration) -> Duration {
        last.max(self.now + millis(if self.settings.is_isolated { self.rng.u64(..4) } else { 0 }))
    }

    fn read_batch(&mut self) {
        let time = match self.rng.u16(..400) {
            0 => {
                self.plan_rescue();
                Duration::from_secs(1 << 30)
            }
            1..20 => millis(3000),
            _ => millis(self.rng.u64(..3)),
        };
        self.reader_busy_until = self.reader_busy_until.max(self.now) + time;
        self.plan_at(self.reader_busy_until, SimulatedEvent::Tell(Message::Reported));
    }

    fn send(&mut self, host: HostId, message: Message) {
        let at = self.after_pipe(self.hosts[host.0].last_reply);
        self.hosts[host.0].last_reply = at;
        self.plan_at(at, SimulatedEvent::Tell(message));
    }

    fn reply(&mut self, host: HostId, reply: Reply) {
        self.send(host, Message::Reply(host, reply));
    }

    fn reply_progress(&mut self, id: WorkerId, state: TaskState) {
        let worker = self.workers.get_mut(&id.0).expect("it is at work");
        let host = worker.host;
        let progress = worker.progress.take_progress();
        self.reply(host, Reply::Progress { worker: id, progress, state });
    }

    fn set_activity(&mut self, id: WorkerId, activity: Activity) {
        let worker = self.workers.get_mut(&id.0).expect("it is at work");
        if std::mem::replace(&mut worker.activity, activity) != activity {
            let host = worker.host;
            self.reply(host, Reply::Activity(id, activity));
        }
    }

    fn die(&mut self, host: HostId, is_success: bool) {
        self.hosts[host.0].is_dead = true;
        self.workers.retain(|_, worker| worker.host != host);
        let had_started = self.hosts[host.0].has_started;
        self.send(
            host,
            Message::Died(host, Death { had_started, is_success, cause: String::new(), output: String::new() }),
        );
    }

    fn hear(&mut self, host: HostId, request: Request) {
        self.hosts[host.0].has_started = true;
        match request {
            Request::Start { worker, task, now } => self.start(host, worker, task, now),
            Request::Proceed(id) if self.workers.contains_key(&id.0) => self.call_action(id),
            Request::Proceed(_) => {}
            Request::Cancel(id, reason) => {
                if let Some(worker) = self.workers.get_mut(&id.0) {
                    worker.cancellation = Some(reason);
                    if worker.is_async {
                        self.end_action(id, Status::Passed);
                    }
                }
            }
            // What it says if it wakes must be ignored, so it is left to go on.
            Request::Abandon(id) => _ = self.workers.get_mut(&id.0).map(|worker| worker.actions.clear()),
            Request::Exit => match (self.misbehaves(), self.rng.u8(..4)) {
                (true, 0) => {}
                (fails, _) => self.plan_within(20, SimulatedEvent::Die { host, is_success: !fails }),
            },
        }
    }

    fn start(&mut self, host: HostId, id: WorkerId, task: Task, now: Duration) {
        let actions = match &task {
            Task::Scenario { id, .. } => self.plan.files[id.file].cases[id.case].actions().collect(),
            Task::Open => [Action::Hook(HookId(0))].into(),
            Task::CloseFeature(_) => [Action::FeatureTeardown].into(),
            Task::Close => [Action::Hook(HookId(1)), Action::Teardown].into(),
        };
        let progress = Attempt::new(now);
        let worker = Worker {
            host,
            task,
            actions,
            progress,
            serial: 0,
            has_halted: false,
            is_async: false,
            activity: Activity::Awake,
            cancellation: None,
        };
        self.workers.insert(id.0, worker);
        self.next_action(id);
    }

    fn next_action(&mut self, id: WorkerId) {
        let worker = self.workers.get_mut(&id.0).expect("it is at work");
        let Some(action) = worker.actions.pop_front() else {
            let host = worker.host;
            let is_closed = worker.task == Task::Close;
            if is_closed {
                self.reply(host, Reply::Fixtures(Vec::new()));
            }
            self.reply_progress(id, TaskState::Done);
            self.workers.remove(&id.0);
            return;
        };
        worker.progress.running = Some(ActionResult::new(action, Status::Passed, self.now));
        if matches!(worker.task, Task::Scenario { is_in_lockstep: true, .. }) {
            return self.reply_progress(id, TaskState::Waiting);
        }
        if self.settings.is_isolated {
            self.reply_progress(id, TaskState::Running);
        }
        self.call_action(id);
    }

    fn call_action(&mut self, id: WorkerId) {
        let misbehaves = self.misbehaves();
        let roll = self.rng.u8(..20);
        self.serial += 1;
        let serial = self.serial;
        for activity in [Activity::Asleep, Activity::Awake, Activity::Asleep].into_iter().take(self.rng.usize(..4)) {
            self.plan_within(4, SimulatedEvent::Become(id, serial, activity));
        }
        let worker = self.workers.get_mut(&id.0).expect("it is at work");
        let host = worker.host;
        worker.serial = serial;
        let end = |status| SimulatedEvent::End(id, serial, status);
        if worker.has_halted && matches!(worker.progress.running, Some(ActionResult { action: Action::Step(_), .. })) {
            return self.plan_within(0, end(Status::Skipped));
        }
        self.reply(host, Reply::InStepFunction(id, serial.is_multiple_of(2)));
        let worker = self.workers.get_mut(&id.0).expect("it is at work");
        let is_limited =
            matches!(worker.task, Task::Scenario { id, .. } if self.truth.test(id).policy.timeout.is_some());
        match (misbehaves, roll) {
            (false, 0) => {
                let attachment = Attachment::bytes(vec![0; 600 << 10], "").into();
                worker.progress.running.iter_mut().next().expect("an action is running").attachments.push(attachment);
                self.plan_within(5, end(Status::Passed));
            }
            (false, 1 | 2) => {
                self.reply(host, Reply::Fixtures(vec![format!("of host {}", host.0)]));
                self.plan_within(5, end(Status::Passed));
            }
            (false, 3) => {
                self.reply(host, Reply::Stray(Stray::OfProduct(StrayId(serial), Detail::new(Cause::Panic, ""))));
                self.plan_within(5, end(Status::Passed));
            }
            (false, _) => self.plan_within(10, end(Status::Passed)),
            (true, 0..6) => self.plan_within(10, end(Status::Failed)),
            (true, 6..8) => self.plan_within(10, end(Status::Skipped)),
            (true, 8) => self.plan_within(10, end(Status::Pending)),
            (true, 9..12) => {
                // Just past the limit, about when the time to give way is up, later, or past the time to clean up.
                let time = millis([1010, self.rng.u64(1500..1650), 2500, 8000][self.rng.usize(..4)]);
                self.plan_at(self.now + time, end(Status::Passed));
            }
            (true, 12..15) => {
                worker.is_async = roll > 12;
                if worker.is_async && worker.cancellation.is_some() {
                    self.plan_within(0, end(Status::Passed));
                } else if !is_limited {
                    self.plan_rescue();
                }
            }
            (true, 15..17) => {
                self.reply(host, Reply::Stray(Stray::Found(StrayId(serial), Detail::new(Cause::Panic, ""))));
                let is_claimed = roll == 15;
                if is_claimed {
                    self.reply(host, Reply::Stray(Stray::Claimed(StrayId(serial))));
                }
                self.plan_within(5, end(if is_claimed { Status::Failed } else { Status::Passed }));
            }
            (true, 17..) if self.settings.is_isolated => {
                self.plan_within(5, SimulatedEvent::Die { host, is_success: roll == 17 })
            }
            (true, 17) => self.plan_within(5, SimulatedEvent::Tell(Message::ExitCalled)),
            (true, 18) if self.rng.u8(..4) == 0 => {
                self.workers.remove(&id.0);
                self.reply(host, Reply::Broken(id, String::new()));
            }
            (true, _) => self.plan_within(10, end(Status::Failed)),
        }
    }

    fn end_action(&mut self, id: WorkerId, status: Status) {
        self.set_activity(id, Activity::Awake);
        let worker = self.workers.get_mut(&id.0).expect("it is at work");
        let mut outcome = Outcome::of(status);
        worker.cancellation.take().into_iter().for_each(|reason| outcome.merge(Outcome::failed(reason)));
        worker.serial = 0;
        worker.is_async = false;
        worker.has_halted |= !outcome.is_passed();
        worker.progress.end_action(outcome, self.now);
        self.next_action(id);
    }
}
