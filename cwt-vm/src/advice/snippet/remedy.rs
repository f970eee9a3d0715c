//! What to do about an undefined step, and the words for it.

use cwt_core::definition::{Keyword, StepDefinition};
use cwt_core::text::comment;

use super::misfit::Misfit;

/// What gives some undefined steps their definition.
pub enum Remedy {
    /// A new function.
    Define {
        /// The function, with its attributes.
        code: String,
        /// A definition whose steps a more general pattern would have matched too.
        avoided: Option<&'static StepDefinition>,
        /// A definition that the first of its steps may have been meant for.
        misfit: Option<Misfit>,
    },
    /// Correcting a value in the step, or its parameter type.
    Correct(Misfit),
    /// Letting a definition take decimals. A new one beside it would match its whole numbers too.
    Widen {
        /// The definition.
        definition: &'static StepDefinition,
        /// The new expression. A regex is left to its author.
        pattern: Option<String>,
    },
    /// Escaping what has a meaning in a definition's pattern.
    Escape {
        /// The definition.
        definition: &'static StepDefinition,
        /// The new pattern.
        pattern: String,
    },
    /// Adding `#[then]` to a definition. A new one with the same text would make other steps ambiguous.
    AddThen {
        /// The definition.
        definition: &'static StepDefinition,
    },
}

/// A definition, as a line of a comment.
pub fn mention(definition: &StepDefinition) -> String {
    format!("{definition}  {}", definition.function.place)
}

impl Remedy {
    /// Rust to paste. A change to a definition is a comment.
    pub fn text(&self) -> String {
        let change = |definition: &StepDefinition, why: &str, what: &str, new: Option<String>| {
            let lines = [why.to_owned(), format!("  {}", mention(definition)), what.to_owned()];
            let lines = lines.into_iter().chain(new.map(|attribute| format!("  {attribute}")));
            lines.map(|line| comment(&line)).collect::<Vec<_>>().join("\n")
        };
        match self {
            Self::Define { code, avoided, misfit } => {
                let near = misfit
                    .as_ref()
                    .map(|it| change(it.definition, &it.complaint(), "If the step means something else:", None));
                let clash = avoided
                    .map(|other| comment(&format!("a more general pattern would clash with {}", mention(other))));
                near.into_iter().chain(clash).chain([code.clone()]).collect::<Vec<_>>().join("\n")
            }
            Self::Correct(misfit) => {
                change(misfit.definition, &misfit.complaint(), "Correct the step, or widen the type.", None)
            }
            Self::Widen { definition, pattern } => change(
                definition,
                "This takes only whole numbers, and a second definition for decimals would make its steps ambiguous:",
                if pattern.is_some() { "Widen it, and take an `f64`:" } else { "Widen its regex, and take an `f64`." },
                pattern.as_ref().map(|pattern| definition.attribute_with(pattern)),
            ),
            Self::Escape { definition, pattern } => {
                change(definition, UNESCAPED, ESCAPE_IT, Some(definition.attribute_with(pattern)))
            }
            Self::AddThen { definition } => change(
                definition,
                "This matches, but may not answer a Then:",
                "If it checks something, add this to it:",
                Some(StepDefinition { keyword: Some(Keyword::Then), ..**definition }.to_string()),
            ),
        }
    }
}

/// What is wrong, where [`Remedy::Escape`] is the remedy.
pub const UNESCAPED: &str =
    "The step has the same text as this pattern, but some characters have a meaning in a pattern:";
/// What introduces the escaped pattern.
pub const ESCAPE_IT: &str = "To match them as they are, escape them:";
