//! The regexes of parameter types.

use regex_syntax::ast::{self, Ast, GroupKind};

use crate::{SyntaxError, regex};

const INTEGER: &str = "-?[0-9]+";
const DECIMAL: &str = r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:E[-+]?[0-9]+)?";

/// The name of the type whose value loses its quotes.
pub const STRING: &str = "string";

/// The name, regex and description of each type that Cucumber defines.
pub const BUILT_IN: [(&str, &str, &str); 11] = [
    ("int", INTEGER, "A whole number"),
    ("float", DECIMAL, "A decimal number"),
    ("word", r"[^\s]+", "One word"),
    (STRING, r#""([^"\\]*(\\.[^"\\]*)*)"|'([^'\\]*(\\.[^'\\]*)*)'"#, "Text in double or single quotes"),
    ("", ".*", "Anything"),
    ("byte", INTEGER, "A whole number"),
    ("short", INTEGER, "A whole number"),
    ("long", INTEGER, "A whole number"),
    ("biginteger", INTEGER, "A whole number"),
    ("double", DECIMAL, "A decimal number"),
    ("bigdecimal", DECIMAL, "A decimal number"),
];

/// Checks that `{name}` can be written in an expression.
pub fn check_name(name: &str) -> Result<(), SyntaxError> {
    if name.is_empty() || name.contains(['{', '}', '(', ')', '\\', '/']) {
        return Err(SyntaxError(r"a parameter type's name cannot be empty or hold { } ( ) \ /".into()));
    }
    Ok(())
}

/// Rewrites a custom type's regex so that it can stand anywhere in a pattern, any number of
/// times: anchors go, and groups lose their names.
pub fn embeddable(source: &str) -> Result<String, SyntaxError> {
    regex::parse(source)?;
    let ast = ast::parse::Parser::new().parse(source).map_err(|error| SyntaxError(error.to_string()))?;
    let mut cuts = Vec::new();
    find_cuts(&ast, &mut cuts);
    let mut rewritten = source.to_owned();
    for (cut, filler) in cuts.into_iter().rev() {
        rewritten.replace_range(cut, filler);
    }
    regex::parse(&format!("^({rewritten})$"))?;
    Ok(rewritten)
}

fn is_anchor(ast: &Ast) -> bool {
    use ast::AssertionKind::{EndLine, EndText, StartLine, StartText};
    matches!(ast, Ast::Assertion(anchor) if matches!(anchor.kind, StartLine | EndLine | StartText | EndText))
}

/// Lists, in order, each range of the source that must go and what takes its place.
fn find_cuts(ast: &Ast, cuts: &mut Vec<(std::ops::Range<usize>, &str)>) {
    let range = |ast: &Ast| ast.span().start.offset..ast.span().end.offset;
    match ast {
        _ if is_anchor(ast) => cuts.push((range(ast), "")),
        // Left alone, the operator of `a$?` would apply to the `a`.
        Ast::Repetition(repetition) if is_anchor(&repetition.ast) => cuts.push((range(&repetition.ast), "(?:)")),
        Ast::Group(group) => {
            if let GroupKind::CaptureName { name, .. } = &group.kind {
                cuts.push((group.span.start.offset + "(".len()..name.span.end.offset + ">".len(), ""));
            }
            find_cuts(&group.ast, cuts);
        }
        Ast::Repetition(repetition) => find_cuts(&repetition.ast, cuts),
        Ast::Concat(concat) => concat.asts.iter().for_each(|ast| find_cuts(ast, cuts)),
        Ast::Alternation(choice) => choice.asts.iter().for_each(|ast| find_cuts(ast, cuts)),
        _ => {}
    }
}

/// A regex that matches any of `words`, in any case.
pub fn one_of(words: &[String]) -> String {
    let mut choices: Vec<_> = words.iter().map(|word| regex_syntax::escape(word)).collect();
    // Longest first, so that `dark red` is not read as `dark` when `{}` follows.
    choices.sort_by_key(|choice| std::cmp::Reverse(choice.len()));
    format!("(?i:{})", choices.join("|"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_custom_regex_loses_its_anchors_and_group_names() {
        assert_eq!(embeddable(r"^(?P<a>[$^]+)-(?<b>\$)$").unwrap(), r"([$^]+)-(\$)");
    }

    #[test]
    fn a_repeated_anchor_does_not_hand_its_operator_on() {
        assert_eq!(embeddable("^?:a$*").unwrap(), "(?:)?:a(?:)*");
    }
}
