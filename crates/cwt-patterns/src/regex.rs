//! The structure of a regex, as far as steps care.

use regex_syntax::hir::{Hir, HirKind};

use crate::SyntaxError;

/// A capture group and the groups inside it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    /// The group's number in the regex.
    pub index: usize,
    /// The groups directly inside.
    pub children: Vec<Group>,
}

/// Parses a regex.
pub fn parse(source: &str) -> Result<Hir, SyntaxError> {
    regex_syntax::parse(source).map_err(|error| SyntaxError(error.to_string()))
}

/// The top-level groups, in order.
pub fn groups(hir: &Hir) -> Vec<Group> {
    match hir.kind() {
        HirKind::Capture(group) => vec![Group { index: group.index as usize, children: groups(&group.sub) }],
        kind => kind.subs().iter().flat_map(groups).collect(),
    }
}
