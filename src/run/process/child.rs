//! The worker process's side.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::sync::{Arc, Mutex, mpsc};

use cwt_core::exec::{Answer, Hosting, Library, Recipe};
use cwt_core::gherkin::{self, ast::Document};
use cwt_core::lock;
use cwt_core::source::Source;
use cwt_vm::compiler::{self, Entry};
use cwt_vm::{Hooks, Resolver};

use super::{GREETING, Letter, Response, write};
use crate::engines::Script;
use crate::packed;
use crate::plan::ScenarioId;
use crate::platform;
use crate::run::protocol::{Host, Reply, Request, TaskState};
use crate::run::threads::{Scripts, Telling, Threads};

const PARENT_DID: &str = "the parent has compiled the same text";

/// Serves the parent, and exits.
pub fn serve() -> ! {
    let (exit, asked_to_exit) = mpsc::channel();
    // The listener stays while exit handlers run, to end this process if the parent dies meanwhile.
    std::thread::spawn(move || {
        let _ = listen(&|| _ = exit.send(()));
        platform::kill_own_group();
        signal_hook::low_level::exit(1);
    });
    std::process::exit(i32::from(asked_to_exit.recv().is_err()))
}

/// Returns only when the parent is gone.
fn listen(exit: &dyn Fn()) -> io::Result<()> {
    let mut replies = BufWriter::new(platform::take_stdout()?);
    let mut input = BufReader::new(platform::take_stdin()?);
    writeln!(replies, "{GREETING}").and_then(|()| replies.flush())?;
    let mut next = || packed::read(&mut input);
    let Letter::Setup(setup) = next()? else { return Err(io::ErrorKind::InvalidData.into()) };
    let library = Arc::new(Library::new(setup.definitions.registry()));
    let sources = Arc::new(Sources { resolver: Resolver::new(Arc::clone(&library.table)), files: Mutex::default() });
    let replies = Arc::new(Mutex::new(replies));
    let parent = Arc::new(Parent { replies: Arc::clone(&replies), waiting: Mutex::default() });
    let reply = Arc::new(move |reply| send(&replies, reply));
    let mut threads =
        Threads::new(library, setup, Arc::clone(&sources) as _, Arc::clone(&parent) as _, reply, Telling::Eagerly);
    loop {
        match next()? {
            Letter::Source { file, path, text } => sources.add(file, &Source::new(&path, text)),
            Letter::Request(Request::Exit) => exit(),
            Letter::Request(request) => threads.send(request),
            Letter::Hosted(recipe, answer) => parent.hand_out(&recipe, &answer),
            Letter::Setup(_) => return Err(io::ErrorKind::InvalidData.into()),
        }
    }
}

/// A reply that cannot be sent needs no care: the listener is about to see that the parent is gone.
fn send(replies: &Mutex<BufWriter<File>>, reply: Reply) {
    match &reply {
        Reply::Progress { state: TaskState::Done, .. } => platform::flush_stdout(),
        // As a crash it costs one scenario, and the process is replaced.
        Reply::Broken(_, cause) => {
            let _ = writeln!(platform::unlocked(io::stderr()), "{cause}");
            signal_hook::low_level::exit(1);
        }
        _ => {}
    }
    let _ = write(&mut *lock(replies), &Response::Reply(reply));
}

/// The parent, as the source of hosted fixtures.
struct Parent {
    replies: Arc<Mutex<BufWriter<File>>>,
    waiting: Mutex<Vec<(Recipe, mpsc::Sender<Answer>)>>,
}

impl Hosting for Parent {
    fn ask(&self, recipe: &Recipe) -> mpsc::Receiver<Answer> {
        let (sender, answer) = mpsc::channel();
        lock(&self.waiting).push((recipe.clone(), sender));
        let _ = write(&mut *lock(&self.replies), &Response::Hosted(recipe.clone()));
        answer
    }
}

impl Parent {
    fn hand_out(&self, recipe: &Recipe, answer: &Answer) {
        for (_, asker) in lock(&self.waiting).extract_if(.., |(asked, _)| asked == recipe) {
            let _ = asker.send(answer.clone());
        }
    }
}

type Parsed = (Document, Vec<Entry>);

struct Sources {
    resolver: Resolver,
    files: Mutex<HashMap<usize, Arc<Parsed>>>,
}

impl Sources {
    fn add(&self, file: usize, source: &Arc<Source>) {
        let document = gherkin::parse(source).expect(PARENT_DID);
        let entries = compiler::entries(&document).expect(PARENT_DID);
        lock(&self.files).insert(file, Arc::new((document, entries)));
    }
}

impl Scripts for Sources {
    fn with_script(&self, ScenarioId { file, entry, .. }: ScenarioId, run: &mut dyn FnMut(Script<'_>)) {
        let parsed = Arc::clone(&lock(&self.files)[&file]);
        let (document, entries) = &*parsed;
        let program =
            &compiler::compile(document, &entries[entry..=entry], &self.resolver, Hooks::ALL).expect(PARENT_DID);
        run(Script { document, program, case: &program.cases[0], hooks: Hooks::ALL });
    }
}
