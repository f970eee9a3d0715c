//! One run of cucumber-rs in the sources.

use std::ops::Range;

use syn::{Expr, ExprMethodCall, Item};

use super::chain::Chain;
use super::glob::Glob;
use crate::migrate::file::Edits;
use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::syntax::range;

pub struct Run<'s> {
    pub source: &'s SourceFile,
    pub chain: Chain,
    /// The setting that has taken the place of the chain's filter.
    pub tags: Option<String>,
    /// What has taken the place of the chain's path.
    pub glob: Option<Glob>,
    /// What is replaced.
    pub expression: Expr,
    pub position: Position,
    /// The item outside of any function that it is in.
    pub item: &'s Item,
    /// Kept because finding a large item's range is slow.
    pub item_range: Range<usize>,
    pub conditions: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub enum Position {
    /// The run is awaited, and its result is dropped.
    Statement,
    /// The run is awaited, and its result may be given this name.
    Value(Option<String>),
    /// The run is awaited, and asked at once whether it has failed.
    Verdict,
    /// Other code awaits it.
    Future,
}

impl Run<'_> {
    pub fn start(&self) -> usize {
        range(&self.expression).start
    }

    /// The code that says where its features are.
    pub fn features(&self) -> &Expr {
        self.glob.as_ref().map_or(&self.chain.path, |glob| &glob.pattern)
    }

    /// A builder in a variable may get an option under a condition, and a library's callers have their own settings.
    pub fn can_use_settings(&self) -> bool {
        !self.chain.builder.is_in_variable && !self.source.is_in_library()
    }

    /// Removes `.method(…)`. A comment in front of it stays.
    pub fn remove(&self, call: &ExprMethodCall, edits: &mut Edits) {
        let gap = range(&call.receiver).end..range(&call.dot_token).start;
        let start = if self.source.text()[gap.clone()].trim().is_empty() { gap.start } else { gap.end };
        edits.replace(start..range(call).end, "");
    }

    /// The runs that are compiled into the same program, this one included.
    pub fn in_same_program<'a>(&'a self, all: &'a [&Run<'_>]) -> impl Iterator<Item = &'a Run<'a>> {
        let is_alternative = |other: &Run<'_>| {
            !self.conditions.is_empty() && !other.conditions.is_empty() && self.conditions != other.conditions
        };
        all.iter()
            .copied()
            .filter(move |other| self.source.shares_a_target_with(other.source) && !is_alternative(other))
    }
}
