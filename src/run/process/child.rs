//! The worker process's side.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use cwt_core::exec::{Answer, Hosting, Recipe};
use cwt_core::lock;
use cwt_core::source::Source;
use cwt_os::{packed, platform};

use super::mark::Mark;
use super::sources::Sources;
use super::trail;
use super::wire::{self, FromWorker, GREETING, ToWorker};
use crate::run::protocol::{Host, Reply, Request, TaskState};
use crate::run::threads::{Reporting, Threads};
use crate::suite::Declaration;

/// How long a task runs before another thread listens to the parent meanwhile, who may want to cancel it.
const LISTEN_AFTER: Duration = Duration::from_millis(10);

/// Serves the parent, and exits.
pub fn serve(suites: Vec<Declaration>) -> ! {
    #[cfg(feature = "tracing")]
    crate::traces::serve_as_worker();
    let (exit, asked_to_exit) = channel();
    // This thread stays while exit handlers run, to end the process if the parent dies meanwhile.
    std::thread::spawn(move || {
        let Ok(listener) = connect(exit, &suites) else { die() };
        loop {
            lock(listener).listen_until_a_start();
            std::thread::sleep(LISTEN_AFTER);
        }
    });
    std::process::exit(i32::from(asked_to_exit.recv().is_err()))
}

/// The parent is gone, and all that this process has started goes with it.
fn die() -> ! {
    platform::kill_own_group();
    signal_hook::low_level::exit(1)
}

static LISTENER: OnceLock<Mutex<Listener>> = OnceLock::new();

fn connect(exit: Sender<()>, suites: &[Declaration]) -> io::Result<&'static Mutex<Listener>> {
    let mut pipe = BufWriter::new(platform::take_stdout()?);
    let mut input = BufReader::new(platform::take_stdin()?);
    writeln!(pipe, "{GREETING}").and_then(|()| pipe.flush())?;
    let ToWorker::Setup { setup, trail } = packed::read(&mut input)? else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let library = suites.get(setup.suite).ok_or(io::ErrorKind::InvalidData)?.library();
    let sources = Arc::new(Sources::new(Arc::clone(&library.table)));
    let output = Mutex::new(Output { pipe, responses: 0, trail: trail::Writer::open(trail.as_ref()) });
    let parent = Arc::new(Parent { output, waiting: Mutex::default() });
    let recipient = Arc::clone(&parent);
    let reply = Arc::new(move |reply| recipient.tell(reply));
    let threads =
        Threads::new(library, setup, Arc::clone(&sources) as _, Arc::clone(&parent) as _, reply, Reporting::Eagerly);
    Ok(LISTENER.get_or_init(|| Mutex::new(Listener { input, threads, sources, parent, exit })))
}

/// Whichever thread has it reads the parent's messages.
struct Listener {
    input: BufReader<File>,
    threads: Threads,
    sources: Arc<Sources>,
    parent: Arc<Parent>,
    exit: Sender<()>,
}

impl Listener {
    fn listen_until_a_start(&mut self) {
        loop {
            match packed::read(&mut self.input) {
                Ok(ToWorker::Request(start @ Request::Start { .. })) => return self.threads.send(start),
                Ok(ToWorker::Request(Request::Exit)) => _ = self.exit.send(()),
                Ok(ToWorker::Request(request)) => self.threads.send(request),
                Ok(ToWorker::Source { file, path, text }) => self.sources.add(file, Source::restored(&path, text)),
                Ok(ToWorker::Hosted(recipe, answer)) => self.parent.hand_out(&recipe, &answer),
                Ok(ToWorker::Setup { .. }) | Err(_) => die(),
            }
        }
    }
}

/// The parent, as the reader of replies and the source of hosted fixtures.
struct Parent {
    output: Mutex<Output>,
    waiting: Mutex<Vec<(Recipe, Sender<Answer>)>>,
}

impl Parent {
    fn tell(&self, reply: Reply) {
        match &reply {
            Reply::Progress { state: TaskState::Done, .. } => {
                platform::flush_stdout();
                // This comes before the reply, or another thread could read the next start, and this one wait for it in vain.
                let listener = LISTENER.get().and_then(|listener| listener.try_lock().ok());
                lock(&self.output).send_reply(reply);
                if let Some(mut listener) = listener {
                    listener.listen_until_a_start();
                }
            }
            // As a crash it costs one scenario, and the process is replaced.
            Reply::Broken(_, cause) => {
                let _ = writeln!(platform::unlocked(io::stderr()), "{cause}");
                signal_hook::low_level::exit(1);
            }
            _ => lock(&self.output).send_reply(reply),
        }
    }

    fn hand_out(&self, recipe: &Recipe, answer: &Answer) {
        for (_, asker) in lock(&self.waiting).extract_if(.., |(asked, _)| asked == recipe) {
            let _ = asker.send(answer.clone());
        }
    }
}

impl Hosting for Parent {
    fn ask(&self, recipe: &Recipe) -> Receiver<Answer> {
        let (sender, answer) = channel();
        lock(&self.waiting).push((recipe.clone(), sender));
        lock(&self.output).send(&FromWorker::Hosted(recipe.clone()));
        answer
    }
}

/// The two ways to the parent.
struct Output {
    pipe: BufWriter<File>,
    /// How many have gone through the pipe.
    responses: u32,
    trail: trail::Writer,
}

impl Output {
    fn send_reply(&mut self, reply: Reply) {
        if let Reply::Progress { worker, progress, state } = &reply
            && let Some(mark) = Mark::of(*worker, self.responses, progress)
        {
            match state {
                TaskState::Running if self.trail.add(&mark) => return,
                TaskState::Done => return self.send(&FromWorker::Done(mark.encode())),
                _ => {}
            }
        }
        self.send(&FromWorker::Reply(reply));
    }

    /// One that cannot be sent needs no care: the listener is about to see that the parent is gone.
    fn send(&mut self, response: &FromWorker) {
        self.responses += 1;
        let _ = wire::send(&mut self.pipe, response);
    }
}
