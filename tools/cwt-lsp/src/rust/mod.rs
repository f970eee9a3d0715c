//! What one Rust file says about steps. It is read as tokens, so a mistake in one function hides no other.

mod lex;
mod runner;
mod scan;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use cargo_platform::{Cfg, CfgExpr};
use cwt_core::definition::{Checking, ParameterType, Pattern};

pub use self::runner::{MODULE_PATH, Runner};
use crate::file::{File, Span};

/// syn's parser goes one call deeper for each level of nesting. Memory is used only as the stack grows.
pub const STACK_BYTES: usize = 512 << 20;

pub struct RustFile {
    pub file: Arc<File>,
    pub items: Items,
}

#[derive(Default)]
pub struct Items {
    /// Every attribute that has a step's arguments. Whether it is cwt's depends on the imports.
    pub steps: Vec<Step>,
    pub parameters: Vec<Parameter>,
    /// Each `mod name;`.
    pub submodules: Vec<Submodule>,
    /// Each `include!` of a plain path among items.
    pub includes: Vec<(Scope, String)>,
    /// The file's own scope, and that of each `mod name { … }`.
    pub modules: Vec<Scope>,
    /// The path that each name is imported from.
    pub imports: HashMap<String, Vec<String>>,
    /// Every name that might be a crate's. Rust links only the crates that are named.
    pub roots: HashSet<String>,
    pub runners: Vec<Runner>,
    /// Whether it has `fn main` or `main!`.
    pub has_main: bool,
}

/// What an item is inside of.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// The inline modules, outermost first.
    pub modules: Vec<String>,
    pub conditions: Vec<CfgExpr>,
    /// The outermost function or `macro_rules!`.
    pub function: Option<String>,
    /// Where the innermost module's items end.
    pub end: usize,
}

impl Scope {
    pub fn is_enabled(&self, cfg: &[Cfg]) -> bool {
        self.conditions.iter().all(|condition| condition.matches(cfg))
    }

    /// The whole path of the module, given that of the file.
    pub fn module_in(&self, outer: &str) -> String {
        self.modules.iter().fold(outer.to_owned(), |path, name| path + "::" + name)
    }
}

pub struct Step {
    pub scope: Scope,
    /// The attribute's path.
    pub path: Vec<String>,
    pub pattern: Pattern,
    pub within: Option<Duration>,
    pub function: &'static str,
    pub signature: &'static [&'static str],
    pub checking: &'static Checking,
    pub doc: &'static str,
    pub attribute: Span,
    /// The pattern, with its quotes.
    pub literal: Span,
    /// Where the function ends, unless it has no body yet or is inside another.
    pub end: Option<usize>,
}

pub struct Parameter {
    pub scope: Scope,
    /// The paths of the derives, or the macro's. It is a parameter type if one of them is cwt's.
    pub paths: Vec<Vec<String>>,
    /// It has no place yet.
    pub declared: ParameterType,
    pub span: Span,
}

pub struct Submodule {
    pub scope: Scope,
    pub name: String,
    /// `#[path = "…"]`
    pub path: Option<String>,
}

impl RustFile {
    pub fn read(file: &Arc<File>) -> Self {
        let items = scan::items(lex::tokens(&file.text), file.text.len());
        // Otherwise proc-macro2 keeps every text that it has ever read.
        proc_macro2::extra::invalidate_current_thread_spans();
        Self { file: Arc::clone(file), items }
    }
}
