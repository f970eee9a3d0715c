//! What the macros work out about a pattern, so that a run need not parse the ones it never uses.

use regex_syntax::hir::{Hir, HirKind, Look};

use crate::expression::{self, Piece};
use crate::{SyntaxError, regex};

/// Stands in a skeleton for text that varies.
pub const HOLE: char = '\0';

/// A summary of a valid pattern.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PatternSummary {
    /// The pattern's fixed text, with a [`HOLE`] wherever it varies. Every space-separated word
    /// without a hole is a whole word of every text that matches.
    pub skeleton: String,
    /// The parameter types that an expression names, in order.
    pub parameters: Vec<String>,
    /// How many arguments a match gives.
    pub captures: usize,
}

impl PatternSummary {
    /// Summarises a Cucumber Expression.
    pub fn of_expression(source: &str) -> Result<Self, SyntaxError> {
        let mut skeleton = String::new();
        let mut parameters = Vec::new();
        for piece in expression::parse(source)? {
            match piece {
                Piece::Text(text) => skeleton.push_str(&text),
                Piece::Optional(_) | Piece::Alternation(_) => skeleton.push(HOLE),
                Piece::Parameter(name) => {
                    skeleton.push(HOLE);
                    parameters.push(name);
                }
            }
        }
        Ok(Self { skeleton, captures: parameters.len(), parameters })
    }

    /// Summarises a regex.
    pub fn of_regex(source: &str) -> Result<Self, SyntaxError> {
        let hir = regex::parse(source)?;
        let mut skeleton = String::new();
        if !hir.properties().look_set_prefix().contains(Look::Start) {
            skeleton.push(HOLE);
        }
        push_skeleton(&hir, &mut skeleton);
        if !hir.properties().look_set_suffix().contains(Look::End) {
            skeleton.push(HOLE);
        }
        Ok(Self { skeleton, parameters: Vec::new(), captures: regex::groups(&hir).len() })
    }
}

fn push_skeleton(hir: &Hir, skeleton: &mut String) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => skeleton.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Capture(group) => push_skeleton(&group.sub, skeleton),
        HirKind::Concat(parts) => parts.iter().for_each(|part| push_skeleton(part, skeleton)),
        HirKind::Class(_) | HirKind::Repetition(_) | HirKind::Alternation(_) => skeleton.push(HOLE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expression_keeps_only_the_text_that_every_match_has() {
        let summary = PatternSummary::of_expression(r"I eat/drink {int} item(s) \(now\)").unwrap();
        assert_eq!(summary.skeleton, "I \0 \0 item\0 (now)");
        assert_eq!(summary.parameters, ["int"]);
    }

    #[test]
    fn an_unanchored_regex_may_match_inside_a_word() {
        assert_eq!(PatternSummary::of_regex("an open box").unwrap().skeleton, "\0an open box\0");
        assert_eq!(PatternSummary::of_regex(r"^a (\d+) box$").unwrap().skeleton, "a \0 box");
    }

    #[test]
    fn only_top_level_groups_are_arguments() {
        assert_eq!(PatternSummary::of_regex("((a)(b)) (?:c(d))").unwrap().captures, 2);
    }
}
