//! What is known while a file is visited.

use std::collections::{HashMap, HashSet};

use syn::ExprMethodCall;

use crate::migrate::features::{DocStringForms, Features};
use crate::migrate::file::Edits;
use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::steps::DocStrings;
use crate::migrate::rust::survey::Survey;

/// Which of cucumber-rs's types a value has.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Step,
    Table,
    Scenario,
    Feature,
    /// Now its name.
    Rule,
    /// What a step that was added to the builder got. Now the step itself.
    Context,
}

pub struct AccessorPorter<'p> {
    pub source: &'p SourceFile,
    pub survey: &'p Survey,
    pub features: &'p Features,
    pub doc_strings: &'p DocStrings,
    pub any_doc_string: DocStringForms,
    pub edits: &'p mut Edits,
    pub function: Option<Function>,
    /// Whether this is inside `println!` or the like, where a value decides nothing.
    pub is_printing: bool,
}

/// The function that is being visited.
pub struct Function {
    pub variables: HashMap<String, Kind>,
    pub parameters: HashMap<String, Kind>,
    /// The names that its code uses, other than for fields and methods.
    pub taken: HashSet<String>,
    pub forms: DocStringForms,
    /// The name for a variable that holds the doc string as cucumber-rs gave it.
    pub padded: String,
    pub returns_reference: bool,
    pub prelude: Vec<String>,
}

impl Function {
    pub fn add_to_prelude(&mut self, statement: String) {
        if !self.prelude.contains(&statement) {
            self.prelude.push(statement);
        }
    }
}

pub fn is_one_of(call: &ExprMethodCall, methods: &[&str]) -> bool {
    methods.iter().any(|method| call.method == method)
}
