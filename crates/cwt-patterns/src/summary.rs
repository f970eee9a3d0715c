//! What the macros work out about a pattern, so that a run need not parse the ones it never uses.

use crate::expression::{self, Piece};
use crate::{SyntaxError, regex, skeleton};

/// Choices multiply, so those that would pass this number stay holes.
const MAX_VARIANTS: usize = 16;

/// A summary of a valid pattern.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PatternSummary {
    /// The pattern's fixed text, with a [`HOLE`](crate::HOLE) wherever it varies. Every text that matches is the same
    /// outside the holes, once both have been through [`fold`](crate::fold) and each run of spaces counts as one.
    pub skeleton: String,
    /// A fuller skeleton for each way through the pattern's choices, of which every text that matches fits one.
    /// It is empty if the pattern has no choices.
    pub variants: Vec<String>,
    /// The parameter types that an expression names, in order.
    pub parameters: Vec<String>,
    /// How many arguments a match gives.
    pub captures: usize,
}

impl PatternSummary {
    /// Summarises a Cucumber Expression.
    pub fn of_expression(source: &str) -> Result<Self, SyntaxError> {
        let pieces = expression::parse(source)?;
        let (skeleton, variants) = skeleton_and_variants(&|most| skeleton::of_expression(&pieces, most));
        let name = |piece| if let Piece::Parameter(name) = piece { Some(name) } else { None };
        let parameters: Vec<_> = pieces.into_iter().filter_map(name).collect();
        Ok(Self { skeleton, variants, captures: parameters.len(), parameters })
    }

    /// Summarises a regex.
    pub fn of_regex(source: &str) -> Result<Self, SyntaxError> {
        let hir = regex::parse(source)?;
        let (skeleton, variants) = skeleton_and_variants(&|most| skeleton::of_regex(&hir, most));
        Ok(Self { skeleton, variants, parameters: Vec::new(), captures: regex::groups(&hir).len() })
    }
}

fn skeleton_and_variants(at_most: &dyn Fn(usize) -> Vec<String>) -> (String, Vec<String>) {
    match at_most(MAX_VARIANTS) {
        mut only if only.len() == 1 => (only.remove(0), Vec::new()),
        variants => (at_most(1).remove(0), variants),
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
    fn letter_case_and_white_space_leave_no_hole() {
        let summary = PatternSummary::of_regex(r"(?i)^The Straße\s+holds (\d+)\b.*$").unwrap();
        assert_eq!(summary.skeleton, "the straße holds \0\0");
        assert_eq!(PatternSummary::of_regex("^[Tt]he [ab]ox$").unwrap().skeleton, "the \0ox");
    }

    #[test]
    fn each_choice_of_words_is_a_variant() {
        let variants = |source: &str| PatternSummary::of_regex(source).unwrap().variants;
        assert_eq!(variants("^(?:a|the) (?:red )?box$"), ["a red box", "a box", "the red box", "the box"]);
        assert_eq!(variants(r"a\s*b"), ["\0a b\0", "\0ab\0"]);
        assert_eq!(variants(&"(?:ab|cd)".repeat(40)).len(), MAX_VARIANTS);
        assert!(variants(r"^(-?\d+) boxes?$").is_empty());
        assert_eq!(PatternSummary::of_expression("I eat/drink {int}").unwrap().variants, ["I eat \0", "I drink \0"]);
    }

    #[test]
    fn only_top_level_groups_are_arguments() {
        assert_eq!(PatternSummary::of_regex("((a)(b)) (?:c(d))").unwrap().captures, 2);
    }
}
