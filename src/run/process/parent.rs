//! The parent's side of a worker process. One thread starts it and sees it die, and one reads from it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cwt_core::exec::Hosting;
use cwt_core::lock;
use cwt_os::platform::{self, ProcessGroup};
use cwt_os::{packed, scratch};
use cwt_plan::Plan;

use super::replies::Replies;
use super::requests::{Queue, Requests};
use super::trail;
use super::wire::{GREETING, ToWorker};
use crate::run::protocol::{Death, Host, Replier, Reply, Request, Setup};

/// How often the process is looked at. The end of its replies would not do: its own child may hold the pipe open.
const POLL: Duration = Duration::from_millis(100);
/// How long one of those two signs of death may take to follow the other.
const PATIENCE: Duration = Duration::from_secs(1);

/// How the worker processes of a run are started.
pub struct Launch {
    pub plan: Arc<Plan>,
    pub setup: Setup,
    pub hosting: Arc<dyn Hosting>,
    pub arguments: Vec<OsString>,
    /// The current folder at the start of the run.
    pub folder: PathBuf,
}

/// What wakes the supervisor.
enum Wakeup {
    MessagesQueued,
    EndOfReplies,
}

/// What can kill the process, once it has started.
#[derive(Default)]
struct KillSwitch {
    group: Option<ProcessGroup>,
    is_pulled: bool,
}

impl KillSwitch {
    fn pull(&mut self) {
        self.is_pulled = true;
        self.group.take().inspect(ProcessGroup::kill);
    }
}

/// A handle on a worker process. The driver and the process's two threads each have one.
#[derive(Clone)]
pub struct Process {
    queue: Arc<Mutex<Queue>>,
    supervisor: Sender<Wakeup>,
    /// `None` before the process has started, and after its death.
    replies: Arc<Mutex<Option<Replies>>>,
    switch: Arc<Mutex<KillSwitch>>,
}

impl Process {
    /// `died` is called once, after the last reply.
    pub fn start(launch: Arc<Launch>, reply: Replier, died: impl FnOnce(Death) + Send + 'static) -> Self {
        let (supervisor, wakeups) = channel();
        let process = Self { queue: Arc::default(), supervisor, replies: Arc::default(), switch: Arc::default() };
        let trail = scratch::path();
        process.post(ToWorker::Setup { setup: launch.setup.clone(), trail: trail.clone().into() });
        let supervisor = Supervisor { launch, process: process.clone(), wakeups };
        std::thread::spawn(move || {
            let death = supervisor.supervise(&trail, &reply).unwrap_or_else(|error| Death {
                had_started: false,
                is_success: false,
                cause: error.to_string(),
                output: String::new(),
            });
            // The process removes it as soon as it has opened it, but may not have got that far.
            let _ = std::fs::remove_file(trail);
            died(death);
        });
        process
    }

    fn post(&self, message: ToWorker) {
        if lock(&self.queue).add(message) {
            // If the process is dead, the dispatcher is about to hear that.
            let _ = self.supervisor.send(Wakeup::MessagesQueued);
        }
    }
}

impl Host for Process {
    fn send(&mut self, request: Request) {
        self.post(ToWorker::Request(request));
    }

    fn collect(&mut self) -> Vec<Reply> {
        // A thread that has the lock is about to reply with the same, and may be waiting for the caller.
        self.replies.try_lock().ok().and_then(|mut replies| replies.as_mut().map(Replies::progress)).unwrap_or_default()
    }

    fn kill(&mut self) {
        lock(&self.switch).pull();
    }
}

struct Supervisor {
    launch: Arc<Launch>,
    process: Process,
    wakeups: Receiver<Wakeup>,
}

impl Supervisor {
    fn supervise(&self, trail: &Path, reply: &Replier) -> io::Result<Death> {
        let (printed, output) = scratch::file()?;
        let replies = Replies::new(trail::Reader::create(trail)?, output);
        let mut child = self.spawn(printed)?;
        *lock(&self.process.replies) = Some(replies);
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let relay = Arc::new(Relay {
            process: self.process.clone(),
            requests: Requests::new(Arc::clone(&self.process.queue), Arc::clone(&self.launch.plan), stdin),
            hosting: Arc::clone(&self.launch.hosting),
            reply: Arc::clone(reply),
            has_greeted: AtomicBool::new(false),
        });
        let reader = Arc::clone(&relay);
        std::thread::spawn(move || {
            reader.read(stdout);
            let _ = reader.process.supervisor.send(Wakeup::EndOfReplies);
        });
        let status = self.wait_for_death(&mut child, &relay.requests)?;
        let mut replies = lock(&self.process.replies).take().ok_or(io::ErrorKind::BrokenPipe)?;
        replies.progress().into_iter().for_each(&**reply);
        Ok(Death {
            had_started: relay.has_greeted.load(Ordering::SeqCst),
            is_success: status.success(),
            cause: status.to_string(),
            output: replies.take_output(),
        })
    }

    fn spawn(&self, printed: File) -> io::Result<Child> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(&self.launch.arguments).current_dir(&self.launch.folder);
        let (child, group) =
            platform::spawn_group(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(printed))?;
        let mut switch = lock(&self.process.switch);
        switch.group = Some(group);
        if switch.is_pulled {
            switch.pull();
        }
        Ok(child)
    }

    /// Writes messages until the process is dead, with all that it has started, and its replies are read.
    fn wait_for_death(&self, child: &mut Child, requests: &Requests) -> io::Result<ExitStatus> {
        let has_replies_left = loop {
            match self.wakeups.recv_timeout(POLL) {
                Ok(Wakeup::MessagesQueued) => requests.write(),
                Ok(Wakeup::EndOfReplies) => break false,
                Err(_) if child.try_wait()?.is_some() => break true,
                Err(_) => {}
            }
        };
        let start = Instant::now();
        while child.try_wait()?.is_none() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
        lock(&self.process.switch).pull();
        while has_replies_left && matches!(self.wakeups.recv_timeout(PATIENCE), Ok(Wakeup::MessagesQueued)) {}
        child.wait()
    }
}

/// The work of the thread that reads from the process.
struct Relay {
    process: Process,
    requests: Requests,
    hosting: Arc<dyn Hosting>,
    reply: Replier,
    has_greeted: AtomicBool,
}

impl Relay {
    fn read(&self, stdout: ChildStdout) {
        let mut stream = BufReader::new(stdout);
        if !(&mut stream).split(b'\n').map_while(Result::ok).any(|line| line.ends_with(GREETING.as_bytes())) {
            return;
        }
        self.has_greeted.store(true, Ordering::SeqCst);
        let ask = |recipe| {
            let answer = self.hosting.ask(&recipe);
            let process = self.process.clone();
            std::thread::spawn(move || _ = answer.recv().map(|answer| process.post(ToWorker::Hosted(recipe, answer))));
        };
        while let Ok(response) = packed::read(&mut stream) {
            self.requests.write_after(|| {
                if let Some(replies) = &mut *lock(&self.process.replies) {
                    replies.pass_on(response, &*self.reply, &ask);
                }
            });
        }
    }
}
