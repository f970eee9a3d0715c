//! The worker process's side.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::sync::{Arc, mpsc};

use cwt_core::event::Event;
use cwt_core::exec::Interrupt;
use cwt_core::exec::Library;
use cwt_core::gherkin::{self, ast::Document};
use cwt_core::source::Source;
use cwt_vm::compiler::{self, Entry};
use cwt_vm::{Hooks, Resolver};

use super::{GREETING, Reply, Request, WORKER_FLAG, send};
use crate::platform;
use crate::run::worker::STACK_BYTES;
use crate::run::{Script, Stage};

const PARENT_DID: &str = "the parent has compiled the same text";

/// If this process was started as a worker, serves its parent and exits.
pub fn serve_if_worker(library: &Arc<Library>) {
    if std::env::args_os().next_back().is_some_and(|last| last == WORKER_FLAG) {
        let library = Arc::clone(library);
        let server =
            std::thread::Builder::new().name("cwt".into()).stack_size(STACK_BYTES).spawn(move || serve(&library));
        std::process::exit(if matches!(server.map(|thread| thread.join()), Ok(Ok(Ok(())))) { 0 } else { 1 });
    }
}

fn serve(library: &Arc<Library>) -> io::Result<()> {
    let mut replies = BufWriter::new(platform::take_stdout()?);
    writeln!(replies, "{GREETING}")?;
    let interrupt = Arc::<Interrupt>::default();
    let requests = listen(platform::take_stdin()?, Arc::clone(&interrupt));
    let Ok(Request::Begin { execution, before_all }) = requests.recv() else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let (stage, resolver) = (Stage::new(library, execution), Resolver::new(Arc::clone(&library.table)));
    answer(&mut replies, |sink| stage.run_hooks(&before_all, sink))?;
    let mut files: HashMap<usize, (Document, Vec<Entry>)> = HashMap::new();
    for request in requests {
        match request {
            Request::Attempt { file, source, line } => {
                if let Some((path, text)) = source {
                    let document = gherkin::parse(&Source::new(&path, text)).expect(PARENT_DID);
                    let entries = compiler::entries(&document).expect(PARENT_DID);
                    files.insert(file, (document, entries));
                }
                let (document, entries) = &files[&file];
                let entry = entries.partition_point(|entry| entry.header.location.line < line);
                let program =
                    &compiler::compile(document, &entries[entry..=entry], &resolver, Hooks::ALL).expect(PARENT_DID);
                answer(&mut replies, |sink| {
                    stage.attempt(Script { document, program, line, hooks: Hooks::ALL }, &interrupt, sink)
                })?;
            }
            Request::Finish { after_all } => return answer(&mut replies, |sink| stage.close_process(&after_all, sink)),
            Request::Begin { .. } | Request::Cancel(_) => break,
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}

/// Reads on a thread of its own, to hear of a cancellation or of the parent's death during a step.
fn listen(input: File, interrupt: Arc<Interrupt>) -> mpsc::Receiver<Request> {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for request in BufReader::new(input).lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
            match request {
                Request::Cancel(reason) => interrupt.raise(reason),
                request => {
                    interrupt.clear();
                    let _ = sender.send(request);
                }
            }
        }
        platform::kill_group(std::process::id());
        signal_hook::low_level::exit(1);
    });
    requests
}

fn answer(replies: &mut BufWriter<File>, work: impl FnOnce(&mut dyn FnMut(Event))) -> io::Result<()> {
    let mut result = Ok(());
    work(&mut |event| {
        if result.is_err() || event.restates_plan() {
            return;
        }
        // The parent must know what has started, in case that is the last thing this process does.
        let is_start = matches!(event, Event::Started(_));
        result = send(replies, &Reply::Event(event)).and_then(|()| if is_start { replies.flush() } else { Ok(()) });
    });
    result?;
    io::stdout().flush()?;
    send(replies, &Reply::Done)?;
    replies.flush()
}
