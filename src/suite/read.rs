//! Reads, parses and checks feature files.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::scenario_at_rest;
use cwt_core::gherkin::ast::Document;
use cwt_core::outcome::Status;
use cwt_core::source::{AddedTags, Source};
use cwt_core::{lint, lock};
use cwt_plan::FeatureFile;
use cwt_project::features;
use cwt_project::options::{Options, TagRule};
use cwt_vm::compiler::ScenarioEntry;
use cwt_vm::{Hooks, Resolver, compiler};

use super::declared::Declaration;
use super::find::SuiteFile;

/// `steps` counts the steps of all files, against the limit.
pub fn parse(
    found: &SuiteFile,
    suites: &[Declaration],
    options: &Options,
    steps: &AtomicUsize,
) -> Result<FeatureFile, Vec<Diagnostic>> {
    let SuiteFile { suite, file, .. } = found;
    let text = match suites[*suite].texts.get(&file.shown) {
        Some(text) => text.to_string(),
        None => features::read(&file.real, &file.shown).map_err(|error| vec![error])?,
    };
    let (document, errors) = features::parse(&file.real, &Source::new(&file.shown, text));
    if !errors.is_empty() {
        return Err(errors);
    }
    let entries = compiler::check_size(&document, steps)
        .and_then(|()| tagged_entries(&document, &file.real, &options.tag_rules))
        .map_err(|error| vec![error])?;
    Ok(FeatureFile::new(document, entries).in_suite(*suite, &suites[*suite].name))
}

/// The scenarios of a document, with the tags that the settings add.
fn tagged_entries(document: &Document, real: &Path, rules: &[TagRule]) -> Result<Vec<ScenarioEntry>, Diagnostic> {
    let entries = compiler::entries(document)?;
    let apply = |rule: &TagRule| {
        let headers = entries.iter().map(|entry| &entry.header).filter(|it| rule.fits_scenario(&it.name, &it.tags));
        let lines = headers.map(|header| header.location.line).collect();
        AddedTags { tags: rule.add.clone(), place: Arc::clone(&rule.place), lines }
    };
    let added: Vec<_> =
        rules.iter().filter(|rule| rule.fits_file(real)).map(apply).filter(|it| !it.lines.is_empty()).collect();
    if added.is_empty() {
        return Ok(entries);
    }
    document.source.add_tags(added);
    compiler::entries(document)
}

/// Gives the errors and warnings with which the file can still run, in file order, or those with which it cannot.
pub fn lint(file: &FeatureFile, resolver: &Resolver) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    // Nothing may run without a limit or a lock that it has asked for.
    let bad_tags = lint::unreadable_tags(file.document());
    if !bad_tags.is_empty() {
        return Err(bad_tags);
    }
    let mut lints = lint::errors(file.document(), &|text| resolver.matches_closely(text));
    lints.extend(lint::warnings(file.document()));
    lints.sort_by_key(|lint| lint.place.as_ref().map(|(_, location)| *location));
    Ok(lints)
}

/// Asks a suite's filters about each of the file's scenarios, and notes those that they turn down.
pub fn filter(file: &mut FeatureFile, suite: &Declaration, resolver: &Resolver) -> Result<(), Diagnostic> {
    if suite.filters.is_empty() {
        return Ok(());
    }
    let program = compiler::compile(file.document(), &file.entries, resolver, Hooks::ALL)?;
    for (entry, case) in program.cases.iter().enumerate() {
        let scenario = scenario_at_rest(case, Status::Passed, std::iter::empty());
        for filter in &suite.filters {
            let error = |panicked| {
                Diagnostic::error(format!("{panicked} on this scenario")).at(&file.source, case.header.location)
            };
            if !filter.call(&scenario).map_err(error)? {
                file.turned_down.insert(entry);
                break;
            }
        }
    }
    Ok(())
}

/// Maps the items on up to `threads` threads, keeping their order. This thread is one of them.
pub fn in_parallel<T, R: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let threads = threads.min(items.len()).min(cwt_os::platform::cores());
    let items = Mutex::new(items.enumerate());
    let next = || lock(&items).next();
    let work_off = || std::iter::from_fn(next).map(|(position, item)| (position, work(item))).collect::<Vec<_>>();
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work_off)).collect();
        let mut results = work_off();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}
