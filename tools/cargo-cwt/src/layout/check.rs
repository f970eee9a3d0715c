//! Reads a formatted text back, so that a mistake in the layout can never reach a file.

use std::collections::BTreeSet;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::ast::{Document, Prose, Row};
use cwt_core::gherkin::{self, is_space};
use cwt_core::limits::MAX_FILE_BYTES;
use cwt_core::lint;
use cwt_core::source::{Location, Source};

use super::white_space::trim;

/// Checks that `text` differs only in white space, says the same on each line, and fares the same with the lints.
pub fn check(old: &Document, text: &str) -> Result<(), Vec<Diagnostic>> {
    let name = &old.source.path;
    if text.len() as u64 > MAX_FILE_BYTES {
        let message = format!("formatting would make {name} larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(vec![Diagnostic::error(message).help("split it")]);
    }
    let source = Source::new(name, text.to_owned());
    let is_same = |new: &Document| {
        ink(&source.text).eq(ink(&old.source.text)) && new.dialect.code == old.dialect.code && facts(new) == facts(old)
    };
    let Some(new) = gherkin::parse(&source).ok().filter(is_same) else {
        let message = format!("formatting would change what {name} says, so it is left as it is");
        return Err(vec![Diagnostic::error(message).help("this is a fault in cwt; please report it, with the file")]);
    };
    check_lints(old, &new).map_err(|error| vec![error])
}

/// The definitions are not known here. So no error may go that some definitions would cause, and none may come
/// that is certain.
fn check_lints(old: &Document, new: &Document) -> Result<(), Diagnostic> {
    let lines = |document, is_defined: bool| -> BTreeSet<u32> {
        let errors = lint::errors(document, &|_| is_defined);
        errors.into_iter().filter_map(|error| Some(error.place?.1.line)).collect()
    };
    let changed = (&lines(old, false) ^ &lines(new, false)).pop_first();
    let Some(line) = changed.or_else(|| (&lines(old, true) - &lines(new, true)).pop_first()) else {
        return Ok(());
    };
    let column = old.source.line(line).chars().take_while(|c| is_space(*c)).count() as u32 + 1;
    Err(Diagnostic::error(
        "this line looks like Gherkin but never runs, and only its indentation tells if that is meant",
    )
    .at(&old.source, Location { line, column })
    .help("if it should run, mend it or close the doc string above it\nif not, reword it or make it a comment"))
}

/// All but the white space within lines.
fn ink(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| *c == '\n' || !is_space(*c))
}

/// Each thing that the document says: its line, what it is, and its text. Pickles are made of nothing else.
fn facts(document: &Document) -> Vec<(u32, &'static str, &str)> {
    fn of_prose<'d>(kind: &'static str, lines: &'d [Prose]) -> impl Iterator<Item = (u32, &'static str, &'d str)> {
        lines.iter().map(move |prose| (prose.line, kind, trim(&prose.text)))
    }
    fn of_rows(rows: &[Row]) -> impl Iterator<Item = (u32, &'static str, &str)> {
        rows.iter().flat_map(|row| &row.cells).map(|cell| (cell.location.line, "cell", &*cell.value))
    }
    let mut facts: Vec<_> = of_prose("comment", &document.comments).collect();
    facts.extend(of_prose("prose", &document.markdown_prose));
    for title in document.titles() {
        facts.extend(title.tags.iter().map(|tag| (tag.location.line, "tag", &*tag.name)));
        facts.push((title.location.line, title.keyword, &title.name));
        facts.extend(of_prose("description", &title.description));
    }
    for scenario in document.backgrounds_and_scenarios() {
        for step in &scenario.steps {
            facts.push((step.location.line, step.keyword, &step.text));
            facts.extend(of_rows(&step.table));
            if let Some(doc_string) = &step.doc_string {
                facts.push((doc_string.location.line, "media type", &doc_string.media_type));
                facts.push((doc_string.last_line, "doc string", &doc_string.content));
            }
        }
        facts.extend(scenario.examples.iter().flat_map(|examples| of_rows(&examples.rows)));
    }
    facts
}
