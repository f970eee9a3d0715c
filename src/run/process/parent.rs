//! The parent's side of a worker process. One thread writes to it and sees it die, and one reads from it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use cwt_core::exec::{Answer, Hosting, Recipe};
use cwt_core::lock;

use super::{GREETING, Letter, Response, write};
use crate::packed;
use crate::plan::Plan;
use crate::platform::{self, ProcessGroup};
use crate::run::protocol::{Death, Host, Reply, Request, Setup, Task, TaskState};
use crate::run::threads::Replier;
use crate::scratch;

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

enum Mail {
    Request(Request),
    Hosted(Recipe, Answer),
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

pub struct Process {
    mail: Sender<Mail>,
    switch: Arc<Mutex<KillSwitch>>,
}

impl Process {
    /// `died` is called once, after the last reply.
    pub fn start(launch: Arc<Launch>, reply: Replier, died: impl FnOnce(Death) + Send + 'static) -> Self {
        let ((mail, inbox), switch) = (mpsc::channel(), Arc::<Mutex<KillSwitch>>::default());
        let supervisor = Supervisor { launch, switch: Arc::clone(&switch), inbox };
        let own_mail = mail.clone();
        std::thread::spawn(move || {
            died(supervisor.supervise(reply, own_mail).unwrap_or_else(|error| Death {
                had_started: false,
                is_success: false,
                cause: error.to_string(),
                output: String::new(),
            }));
        });
        Self { mail, switch }
    }
}

impl Host for Process {
    fn send(&mut self, request: Request) {
        // If the process is dead, the dispatcher is about to hear that.
        let _ = self.mail.send(Mail::Request(request));
    }

    fn kill(&mut self) {
        lock(&self.switch).pull();
    }
}

struct Supervisor {
    launch: Arc<Launch>,
    switch: Arc<Mutex<KillSwitch>>,
    inbox: Receiver<Mail>,
}

/// What the reading thread shares with the supervisor.
struct Replies {
    output: Mutex<File>,
    has_greeted: AtomicBool,
}

impl Supervisor {
    fn supervise(&self, reply: Replier, mail: Sender<Mail>) -> io::Result<Death> {
        let (printed, output) = scratch::file()?;
        let mut child = self.spawn(printed)?;
        let replies = Arc::new(Replies { output: Mutex::new(output), has_greeted: AtomicBool::new(false) });
        let (stdout, relayed) = (child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?, Arc::clone(&replies));
        let hosting = Arc::clone(&self.launch.hosting);
        std::thread::spawn(move || {
            relayed.relay(stdout, &reply, &|recipe| {
                let (answer, mail) = (hosting.ask(&recipe), mail.clone());
                std::thread::spawn(move || answer.recv().map(|answer| _ = mail.send(Mail::Hosted(recipe, answer))));
            });
            let _ = mail.send(Mail::EndOfReplies);
        });
        let status = self.forward_requests(&mut child)?;
        Ok(Death {
            had_started: replies.has_greeted.load(Ordering::SeqCst),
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
        let mut switch = lock(&self.switch);
        switch.group = Some(group);
        if switch.is_pulled {
            switch.pull();
        }
        Ok(child)
    }

    /// Goes on until the process is dead, with all that it has started, and its replies are read.
    fn forward_requests(&self, child: &mut Child) -> io::Result<ExitStatus> {
        let mut input = BufWriter::new(child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?);
        // A letter that cannot be written shows as the death that is its cause.
        let mut post = |letter| _ = write(&mut input, &letter);
        post(Letter::Setup(self.launch.setup.clone()));
        let mut known_files = HashSet::new();
        let has_replies_left = loop {
            match self.inbox.recv_timeout(POLL) {
                Ok(Mail::Request(request)) => {
                    if let Request::Start { task: Task::Scenario { id, .. }, .. } = &request
                        && known_files.insert(id.file)
                    {
                        let source = &self.launch.plan.files[id.file].document.source;
                        let (path, text) = (source.path.to_string(), source.text.to_string());
                        post(Letter::Source { file: id.file, path, text });
                    }
                    post(Letter::Request(request));
                }
                Ok(Mail::Hosted(recipe, answer)) => post(Letter::Hosted(recipe, answer)),
                Ok(Mail::EndOfReplies) => break false,
                Err(_) if child.try_wait()?.is_some() => break true,
                Err(_) => {}
            }
        };
        let start = Instant::now();
        while child.try_wait()?.is_none() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
        lock(&self.switch).pull();
        while has_replies_left && matches!(self.inbox.recv_timeout(PATIENCE), Ok(Mail::Request(_) | Mail::Hosted(..))) {
        }
        child.wait()
    }
}

impl Replies {
    fn relay(&self, stdout: ChildStdout, reply: &Replier, ask: &dyn Fn(Recipe)) {
        let mut stream = BufReader::new(stdout);
        if !(&mut stream).split(b'\n').map_while(Result::ok).any(|line| line.ends_with(GREETING.as_bytes())) {
            return;
        }
        self.has_greeted.store(true, Ordering::SeqCst);
        while let Ok(mut next) = packed::read(&mut stream) {
            if let Response::Reply(Reply::Progress { news, state: TaskState::Done, .. }) = &mut next {
                news.output.insert_str(0, &self.take_output());
            }
            match next {
                Response::Reply(next) => reply(next),
                Response::Hosted(recipe) => ask(recipe),
            }
        }
    }

    /// What has been printed since the last call.
    fn take_output(&self) -> String {
        let mut bytes = Vec::new();
        let _ = lock(&self.output).read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
