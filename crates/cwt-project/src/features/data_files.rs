//! Reads the files that `@examples(FILE)` names.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin;
use cwt_core::gherkin::ast::{Document, Examples, Scenario};
use cwt_core::placeholder::placeholders;
use cwt_core::source::{DataFile, Source};

use super::names::is_data_file;
use super::{csv_rows, text};

/// Parses a feature, with the rows of its data files. `real` is where it is on disk.
///
/// As [`gherkin::parse_tolerantly`], it gives all that makes sense, and an error for the rest.
pub fn parse(real: &Path, source: &Arc<Source>) -> (Document, Vec<Diagnostic>) {
    let (document, mut errors) = gherkin::parse_tolerantly(source);
    // Unoptimized, the search for a character is much quicker than that for a text.
    if !source.text.split('@').any(|rest| rest.starts_with("examples(")) {
        return (document, errors);
    }
    let mut files: Vec<DataFile> = Vec::new();
    let mut used = BTreeSet::new();
    for (outline, examples) in
        document.backgrounds_and_scenarios().flat_map(|it| it.examples.iter().map(move |own| (it, own)))
    {
        let Some((tag, name)) = examples.title.tags.iter().find_map(|tag| Some((tag, tag.data_file()?))) else {
            continue;
        };
        used.insert(tag.location);
        match read(real, source, name, outline, examples) {
            Ok(file) if files.iter().all(|known| known.name != name) => files.push(file),
            Ok(_) => {}
            Err(error) if error.place.is_some() => errors.push(error),
            Err(error) => errors.push(error.at(source, tag.location)),
        }
    }
    let tags = document.titles().into_iter().flat_map(|title| &title.tags);
    errors.extend(tags.filter(|tag| tag.data_file().is_some() && !used.contains(&tag.location)).map(|tag| {
        let help = "put it right above an `Examples:` heading, and give each file a heading of its own";
        Diagnostic::error(format!("nothing would read `{}`", tag.name)).at(source, tag.location).help(help)
    }));
    (gherkin::parse_tolerantly(&Source::with_data(&source.path, source.text.to_string(), files)).0, errors)
}

fn read(
    real: &Path,
    feature: &Source,
    name: &str,
    outline: &Scenario,
    examples: &Examples,
) -> Result<DataFile, Diagnostic> {
    let shown = feature.path_beside(name);
    let refuse =
        |reason, help: &str| Err(Diagnostic::error(format!("cannot take rows from `{name}`: {reason}")).help(help));
    if !examples.rows.is_empty() {
        return refuse("these examples have a table too", "give that an `Examples:` heading of its own");
    }
    if name.contains(['"', '\'']) {
        return refuse("the name has quotes", "leave them out");
    }
    if !is_data_file(name.as_ref()) {
        return refuse("it is no .csv or .tsv file", "save it as CSV, with the encoding UTF-8");
    }
    if name.contains('\\') || !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return refuse(
            "it must be in the feature's folder, or under it",
            "write a path such as prices.csv or data/prices.csv",
        );
    }
    let path = real.with_file_name(name);
    if !path.exists() {
        return Err(
            Diagnostic::error(format!("there is no file {shown}")).help("its path starts at the feature's folder")
        );
    }
    let wanted = outline.templates().flat_map(|(text, _)| placeholders(text)).collect();
    Ok(DataFile {
        name: name.to_owned(),
        rows: csv_rows::read(&Source::new(&shown, text::read(&path, &shown)?), &wanted)?,
    })
}

/// The data files that a document names, whether they exist or not.
pub fn data_files_of(real: &Path, document: &Document) -> Vec<PathBuf> {
    let tags = document.titles().into_iter().flat_map(|title| &title.tags);
    tags.filter_map(|tag| Some(real.with_file_name(tag.data_file()?))).collect()
}
