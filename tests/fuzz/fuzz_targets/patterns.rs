//! Any text as a Cucumber Expression, as a regex and as the regex of a parameter type.
//!
//! The first line is the pattern. Each later line is a step to match, and so are all of them together.

#![no_main]

use cwt_core::step_table::DefinitionId;
use cwt_fuzz::definitions::{custom_type, resolver, step};
use cwt_patterns::{PatternSummary, parameter};
use cwt_vm::Resolver;
use regex::{Regex, RegexBuilder};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (source, rest) = input.split_once('\n').unwrap_or((input, input));
    let texts: Vec<_> = rest.lines().chain([rest]).collect();
    if let Ok(summary) = PatternSummary::of_expression(source) {
        compare(&resolver(vec![step(source, false, &summary)], Vec::new()), &summary, &texts);
    }
    let summary = PatternSummary::of_regex(source);
    let embedded = parameter::embeddable(source);
    // A short regex can ask for any amount of memory, as in `a{9999}{9999}`.
    let (Ok(summary), Ok(alone)) = (summary, RegexBuilder::new(source).size_limit(200_000).build()) else { return };
    compare(&resolver(vec![step(source, true, &summary)], Vec::new()), &summary, &texts);
    if let Ok(embedded) = embedded {
        check_parameter_type(&alone, &embedded, &texts);
    }
});

/// A type can be used twice in a pattern, and takes every text that its regex matches whole.
fn check_parameter_type(alone: &Regex, embedded: &str, texts: &[&str]) {
    const TWICE: &str = "{custom} {custom}";
    let summary = PatternSummary::of_expression(TWICE).unwrap();
    let resolver = resolver(vec![step(TWICE, false, &summary)], vec![custom_type(embedded)]);
    for text in texts {
        let doubled = format!("{text} {text}");
        compare(&resolver, &summary, &[text, &doubled]);
        // A word boundary at the edge of the text depends on what stands beside it.
        if alone.find(text).is_some_and(|found| found.len() == text.len()) && !alone.as_str().contains('\\') {
            assert!(!resolver.resolve(&doubled, None).matches().is_empty(), "{embedded} refuses {text:?}");
        }
    }
}

/// The compiler's index and matcher must agree with the regex, which defines a pattern's meaning.
fn compare(resolver: &Resolver, summary: &PatternSummary, texts: &[&str]) {
    // A pattern that names an unknown parameter type is left out of the table.
    if resolver.table.steps.is_empty() {
        return;
    }
    let only = DefinitionId(0);
    let compiled = resolver.table.compiled(only);
    assert_eq!(compiled.groups.len(), summary.captures, "the arguments of {}", compiled.regex);
    for text in texts {
        let captures = resolver.resolve(text, None).matches().first().map(|found| found.captures.clone());
        assert_eq!(captures, resolver.table.regex_captures(only, text), "{} on {text:?}", compiled.regex);
        captures.iter().flat_map(|all| all.iter()).for_each(|capture| drop(capture.value(text)));
    }
}
