//! The parent's side of a worker process.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::event::Event;
use cwt_core::lock;
use cwt_core::outcome::{Cause, Detail};
use cwt_core::source::Source;

use super::{GREETING, Reply, Request, WORKER_FLAG, send};
use crate::platform;
use crate::record::Attempt;
use crate::run::Run;
use crate::run::desk::Desk;
use crate::run::watchdog::watch_hooks;

/// How long a worker that has finished may take to exit by itself, as it must to write coverage data.
const EXIT_TIME: Duration = Duration::from_secs(5);

/// The part of a worker process that the watchdog can reach.
pub struct Remote {
    child: Child,
    requests: ChildStdin,
}

impl Remote {
    pub fn cancel(&mut self, reason: Detail) {
        // If it is dead, its thread is about to see that.
        let _ = send(&mut self.requests, &Request::Cancel(reason));
    }

    pub fn kill(&mut self) {
        platform::kill_group(self.child.id());
        let _ = self.child.kill();
    }
}

/// The part that its worker thread owns.
pub struct Process {
    replies: BufReader<ChildStdout>,
    output: File,
    known_files: HashSet<usize>,
}

impl Process {
    /// Starts the workers side by side. Any that fails has stopped the run.
    pub fn start_all(run: &Run, count: usize) -> Vec<(Arc<Desk>, Self)> {
        let start = |desk: Arc<Desk>| Self::start(run, &desk).map(|process| (desk, process));
        std::thread::scope(|scope| {
            let starting: Vec<_> =
                (0..count).map(|number| scope.spawn(move || start(Arc::new(Desk::new(number))))).collect();
            starting.into_iter().filter_map(|thread| thread.join().ok().flatten()).collect()
        })
    }

    /// Starts a worker, and has it run the `#[before_all]` hooks.
    pub fn start(run: &Run, desk: &Desk) -> Option<Self> {
        let report = |error| {
            run.fail(
                Diagnostic::error(format!("cannot start a worker process: {error}"))
                    .help("--isolate needs a target with `harness = false`"),
            )
        };
        let mut process = Self::spawn(run, desk).map_err(report).ok()?;
        let (hooks, is_alive) = process.run_hooks(run, desk);
        run.hooks_began(hooks);
        is_alive.then_some(process)
    }

    fn spawn(run: &Run, desk: &Desk) -> io::Result<Self> {
        let path = std::env::temp_dir().join(format!("cwt-{}-{:x}.out", std::process::id(), fastrand::u64(..)));
        let (printed, output) = (File::options().append(true).create_new(true).open(&path)?, File::open(&path)?);
        std::fs::remove_file(&path)?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).arg(WORKER_FLAG).current_dir(&run.suite.workspace.root);
        platform::own_group(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(printed));
        let mut child = command.spawn()?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        *lock(&desk.remote) = Some(Remote { child, requests });
        let mut process = Self { replies: BufReader::new(replies), output, known_files: HashSet::new() };
        request(desk, &Request::Begin { execution: run.options.execution, before_all: run.before_all.clone() });
        if (&mut process.replies).split(b'\n').map_while(Result::ok).any(|line| line.ends_with(GREETING.as_bytes())) {
            return Ok(process);
        }
        Err(io::Error::other(format!("{}\n{}", bury(desk, Duration::ZERO).message, process.take_output().trim_end())))
    }

    /// Runs a scenario, or says how the process died.
    pub fn attempt(
        &mut self,
        desk: &Desk,
        file: usize,
        source: &Source,
        line: u32,
        sink: &mut dyn FnMut(Event),
    ) -> Result<(), Detail> {
        let source = self.known_files.insert(file).then(|| (source.path.to_string(), source.text.to_string()));
        request(desk, &Request::Attempt { file, source, line });
        self.relay(desk, sink)
    }

    /// Has the worker run its `#[after_all]` hooks and drop its run fixtures, and sees it gone.
    pub fn finish(mut self, run: &Run, desk: &Desk) {
        request(desk, &Request::Finish { after_all: run.after_all.clone() });
        let (hooks, _) = self.run_hooks(run, desk);
        bury(desk, EXIT_TIME);
        run.with_reports(|reports| reports.add_closing_hooks(hooks));
    }

    /// Records the run hooks that were requested, and says whether the process has survived them.
    fn run_hooks(&mut self, run: &Run, desk: &Desk) -> (Attempt, bool) {
        let mut result = Ok(());
        let mut hooks = watch_hooks(run, desk.number, |sink| result = self.relay(desk, sink));
        hooks.output.insert_str(0, &self.take_output());
        let is_alive = result.map_err(|death| hooks.cut_short(None, death, run.clock.now())).is_ok();
        (hooks, is_alive)
    }

    fn relay(&mut self, desk: &Desk, sink: &mut dyn FnMut(Event)) -> Result<(), Detail> {
        for line in (&mut self.replies).lines() {
            match line.ok().and_then(|line| serde_json::from_str(&line).ok()) {
                Some(Reply::Event(event)) => sink(event),
                Some(Reply::Done) => return Ok(()),
                None => break,
            }
        }
        Err(bury(desk, Duration::from_millis(200)))
    }

    /// What has been printed since the last call.
    pub fn take_output(&mut self) -> String {
        let mut bytes = Vec::new();
        let _ = self.output.read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// A request that cannot be sent shows as a reply that never comes.
fn request(desk: &Desk, request: &Request) {
    if let Some(remote) = &mut *lock(&desk.remote) {
        let _ = send(&mut remote.requests, request);
    }
}

/// Gives the process a while to exit, kills what is left of it, and says how it ended.
fn bury(desk: &Desk, patience: Duration) -> Detail {
    let status = lock(&desk.remote).take().and_then(|mut remote| {
        let start = Instant::now();
        while matches!(remote.child.try_wait(), Ok(None)) && start.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(1));
        }
        remote.kill();
        remote.child.wait().ok()
    });
    Detail::new(
        Cause::Crash,
        format!("the worker process died ({})", status.map_or("cause unknown".to_owned(), |status| status.to_string())),
    )
}
