//! A step with the definitions that it has matched.

use crate::argument::Step;
use crate::definition::Keyword;
use crate::outcome::Status;
use crate::step_table::{Captures, DefinitionId};

/// A definition that matches a step.
#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    /// The definition.
    pub definition: DefinitionId,
    /// Its arguments.
    pub captures: Captures,
}

/// What a step's text stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum Resolution {
    /// One function answers it.
    Defined(Match),
    /// None does.
    Undefined {
        /// A `#[given]` or `#[when]` that matches, but may not answer a `Then`.
        barred: Option<DefinitionId>,
    },
    /// Several do.
    Ambiguous(Box<[Match]>),
}

impl Resolution {
    /// The definitions that answer the step.
    pub fn matches(&self) -> &[Match] {
        match self {
            Self::Defined(found) => std::slice::from_ref(found),
            Self::Undefined { .. } => &[],
            Self::Ambiguous(all) => all,
        }
    }

    /// The step's status when its function is not called.
    pub fn status_unrun(&self) -> Status {
        match self {
            Self::Defined(_) => Status::Skipped,
            Self::Undefined { .. } => Status::Undefined,
            Self::Ambiguous(_) => Status::Ambiguous,
        }
    }
}

/// A step, ready to run.
#[derive(Debug, Clone, PartialEq)]
pub struct PlannedStep {
    /// What the step function sees.
    pub step: Step,
    /// The keyword that it has or inherits.
    pub keyword: Option<Keyword>,
    /// What answers it.
    pub resolution: Resolution,
}

impl PlannedStep {
    /// The keyword as it is written, with the space that parts it from the text in most languages.
    pub fn written_keyword(&self) -> &'static str {
        self.step.keyword
    }

    /// Hands `write` the table and the doc string as lines of Gherkin, without indentation.
    pub fn write_arguments(&self, write: &mut dyn FnMut(&str)) {
        let doc_string = self.step.doc_string();
        let is_first = self.doc_string_is_first();
        if is_first && let Some(doc_string) = doc_string {
            doc_string.write_fenced(write);
        }
        if let Some(table) = self.step.table() {
            crate::text::aligned(table.raw()).iter().for_each(|line| write(line));
        }
        if !is_first && let Some(doc_string) = doc_string {
            doc_string.write_fenced(write);
        }
    }

    /// Whether it has both, and the doc string is written above the table.
    pub fn doc_string_is_first(&self) -> bool {
        matches!((self.step.doc_string(), self.step.table()), (Some(doc), Some(table)) if doc.line() < table.line(0, 0))
    }
}
