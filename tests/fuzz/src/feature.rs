//! Takes a feature file through everything that comes before running it.

use std::sync::LazyLock;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::source::Source;
use cwt_core::{gherkin, lint};
use cwt_patterns::PatternSummary;
use cwt_vm::{Hooks, Resolver, compiler};

use crate::definitions;

static RESOLVER: LazyLock<Resolver> = LazyLock::new(|| {
    let step = |source| definitions::step(source, false, &PatternSummary::of_expression(source).unwrap());
    definitions::resolver(["an empty box", "I place {int} x {string} in it", "{} item(s)"].map(step).into(), Vec::new())
});

/// Parses, lints and compiles `text` as the file at `path`.
pub fn check(path: &str, text: &str) {
    let source = Source::new(path, text.to_owned());
    let document = match gherkin::parse(&source) {
        Ok(document) => document,
        Err(errors) => {
            assert!(!errors.is_empty(), "a refusal gives a reason");
            return assert_placed(&errors);
        }
    };
    assert_placed(&lint::warnings(&document));
    assert_placed(&lint::errors(&document, &|text| RESOLVER.matches_closely(text)));
    let compiled = compiler::entries(&document).and_then(|entries| {
        assert!(
            entries.is_sorted_by(|a, b| a.header.location.line < b.header.location.line),
            "a line names one scenario"
        );
        compiler::compile(&document, &entries, &RESOLVER, Hooks::ALL)
    });
    match compiled {
        Ok(program) => drop(program.disassemble(&RESOLVER.table)),
        Err(too_large) => assert_placed(&[too_large]),
    }
}

/// Each diagnostic must point into its file, or just past its end.
fn assert_placed(diagnostics: &[Diagnostic]) {
    let Some((source, _)) = diagnostics.iter().find_map(|diagnostic| diagnostic.place.as_ref()) else { return };
    let lines = 1..=source.text.lines().count() + 1;
    for (_, location) in diagnostics.iter().filter_map(|diagnostic| diagnostic.place.as_ref()) {
        assert!(lines.contains(&(location.line as usize)), "there is no line at {location:?}");
        let width = source.line(location.line).chars().count();
        assert!(location.column as usize <= width + 1, "there is no column at {location:?}");
    }
}
