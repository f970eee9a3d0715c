//! The groups of a regex. cucumber-rs passed on every one of them, and cwt passes on only the outermost.

use std::ops::Range;

use regex_syntax::ast::{self, Ast, GroupKind, RepetitionKind, RepetitionRange};

pub struct Group {
    /// The `(`, with the name if there is one.
    opening: Range<usize>,
    /// The position of the group that it is directly in.
    pub parent: Option<usize>,
    /// Whether the regex can match without it.
    pub is_optional: bool,
}

/// In the order of their opening brackets.
pub fn groups(regex: &str) -> Vec<Group> {
    let mut found = Vec::new();
    if let Ok(ast) = ast::parse::Parser::new().parse(regex) {
        gather(&ast, None, false, &mut found);
    }
    found
}

fn gather(ast: &Ast, parent: Option<usize>, is_optional: bool, found: &mut Vec<Group>) {
    match ast {
        Ast::Group(group) => {
            let start = group.span.start.offset;
            let end = match &group.kind {
                GroupKind::CaptureIndex(_) => start + "(".len(),
                GroupKind::CaptureName { name, .. } => name.span.end.offset + ">".len(),
                GroupKind::NonCapturing(_) => return gather(&group.ast, parent, is_optional, found),
            };
            found.push(Group { opening: start..end, parent, is_optional });
            gather(&group.ast, Some(found.len() - 1), is_optional, found);
        }
        Ast::Repetition(repetition) => {
            use RepetitionRange::{AtLeast, Bounded, Exactly};
            let may_be_none = match repetition.op.kind {
                RepetitionKind::ZeroOrOne | RepetitionKind::ZeroOrMore => true,
                RepetitionKind::OneOrMore => false,
                RepetitionKind::Range(Exactly(least) | AtLeast(least) | Bounded(least, _)) => least == 0,
            };
            gather(&repetition.ast, parent, is_optional || may_be_none, found);
        }
        Ast::Alternation(choice) => choice.asts.iter().for_each(|ast| gather(ast, parent, true, found)),
        Ast::Concat(sequence) => sequence.asts.iter().for_each(|ast| gather(ast, parent, is_optional, found)),
        _ => {}
    }
}

/// The regex in which only the groups at these positions still capture.
pub fn keeping(regex: &str, is_kept: impl Fn(usize) -> bool) -> String {
    let mut rewritten = regex.to_owned();
    for (_, group) in groups(regex).into_iter().enumerate().rev().filter(|(position, _)| !is_kept(*position)) {
        rewritten.replace_range(group.opening, "(?:");
    }
    rewritten
}
