//! Reads, parses, checks and compiles one feature file.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::source::Source;
use cwt_core::{gherkin, lint, lock};
use cwt_plan::FeatureFile;
use cwt_vm::{Hooks, Program, Resolver, compiler};

use super::discover::FoundFile;

/// Gives the file with its lint errors and warnings, in file order. `steps` counts the steps of all
/// files, against the limit.
pub fn load(
    file: &FoundFile,
    resolver: &Resolver,
    steps: &AtomicUsize,
) -> Result<(FeatureFile, Vec<Diagnostic>), Vec<Diagnostic>> {
    let file = parse(file, steps)?;
    // Nothing may run without a limit or a lock that it has asked for. Other lint errors let the rest run.
    let bad_tags = lint::unreadable_tags(file.document());
    if !bad_tags.is_empty() {
        return Err(bad_tags);
    }
    let mut lints = lint::errors(file.document(), &|text| resolver.matches_closely(text));
    lints.extend(lint::warnings(file.document()));
    lints.sort_by_key(|lint| lint.place.as_ref().map(|(_, location)| *location));
    Ok((file, lints))
}

pub fn parse(file: &FoundFile, steps: &AtomicUsize) -> Result<FeatureFile, Vec<Diagnostic>> {
    let text = cwt_project::features::read(&file.real, &file.shown).map_err(|error| vec![error])?;
    let document = gherkin::parse(&Source::new(&file.shown, text))?;
    let entries = compiler::check_size(&document, steps)
        .and_then(|()| compiler::entries(&document))
        .map_err(|error| vec![error])?;
    Ok(FeatureFile::new(document, entries))
}

/// Compiles the chosen entries, and drops the file's tree.
pub fn compile(file: &mut FeatureFile, chosen: &[usize], resolver: &Resolver) -> Result<Program, Diagnostic> {
    if chosen.is_empty() {
        return Ok(Program::default());
    }
    let entries: Vec<_> = chosen.iter().map(|entry| file.entries[*entry].clone()).collect();
    compiler::compile(file.document(), &entries, resolver, Hooks::ALL).inspect(|_| file.drop_document())
}

/// As [`compile`], before it is known what is chosen. An error may be in a scenario that is not, so it is left for then.
pub fn compile_all(file: &mut FeatureFile, resolver: &Resolver) -> Option<Program> {
    // A file that expands a lot waits too: the files together may yet be over the limit, and a refusal must be quick.
    if compiler::expanded_steps(file.document()) > file.source.text.len() {
        return None;
    }
    compiler::compile(file.document(), &file.entries, resolver, Hooks::ALL).ok().inspect(|_| file.drop_document())
}

/// Maps the items on up to `threads` threads, keeping their order.
pub fn in_parallel<T, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let threads = threads.min(items.len()).min(cwt_os::platform::cores());
    let results = Mutex::new((0..items.len()).map(|_| None).collect::<Vec<_>>());
    let items = Mutex::new(items.enumerate());
    let next = || lock(&items).next();
    on_threads(threads, &|| {
        while let Some((number, item)) = next() {
            let result = work(item);
            lock(&results)[number] = Some(result);
        }
    });
    lock(&results).iter_mut().filter_map(Option::take).collect()
}

/// Calls `work` on `count` threads at once. This thread is always one of them.
fn on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..count).map(|_| scope.spawn(work)).collect();
        work();
        for helper in helpers {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}
