//! Reads, parses and checks feature files.

use std::sync::atomic::AtomicUsize;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::lint;
use cwt_core::source::Source;
use cwt_plan::FeatureFile;
use cwt_project::features;
use cwt_project::options::Options;
use cwt_vm::{Resolver, compiler};

use super::declared::Declaration;
use super::find::SuiteFile;
use super::tagging::tagged_entries;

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
        .and_then(|()| tagged_entries(&document, file, &options.tag_rules))
        .map_err(|error| vec![error])?;
    Ok(FeatureFile::new(document, entries).in_suite(*suite, &suites[*suite].name))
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
