//! Any text as a tag expression.

#![no_main]

use cwt_patterns::tags::{MAX_DEPTH, TagExpression};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let for_scenarios = TagExpression::for_scenarios(source);
    let Ok(expression) = source.parse::<TagExpression>() else { return assert!(for_scenarios.is_err()) };

    // Display puts each operation in parentheses, so a long chain nests deeper than may be read.
    let shown = expression.to_string();
    if shown.matches('(').count() >= MAX_DEPTH || shown.is_empty() {
        return;
    }
    assert_eq!(shown.parse().as_ref(), Ok(&expression), "shown as {shown}");

    let tags: Vec<_> = source.split([' ', '(', ')']).step_by(3).collect();
    let holds = |source: String| source.parse::<TagExpression>().unwrap().matches(&tags);
    assert_eq!(holds(format!("not ({shown})")), !expression.matches(&tags));
    assert!(holds(format!("({shown}) xor not ({shown})")));
});
