//! The pattern of a new definition.

use cwt_core::text::start_within;
use cwt_patterns::expression::{MAX_BYTES, escape};

pub const INT: &str = "int";
pub const FLOAT: &str = "float";
pub const WORD: &str = "word";
pub const ANYTHING: &str = "";

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Part {
    Text(String),
    /// A word with digits in it, such as `2.5kg` or a date. It stays text, unless another step differs only there.
    Code(String),
    /// The name of a parameter type.
    Parameter(&'static str),
}

impl Part {
    /// The part that covers this one and all others of its kind.
    fn widest(&self) -> Self {
        match self {
            Self::Code(_) => Self::Parameter(WORD),
            Self::Parameter(INT) => Self::Parameter(FLOAT),
            other => other.clone(),
        }
    }

    fn expression(&self) -> String {
        match self {
            Self::Text(text) | Self::Code(text) => escape(text),
            Self::Parameter(name) => format!("{{{name}}}"),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Shape(Vec<Part>);

impl Shape {
    /// An expression's length is limited, so the end of a longer one becomes `{}`.
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        // Half the limit leaves room for every character to be escaped, or for every `{int}` to be widened.
        let mut kept = Vec::new();
        let mut room = MAX_BYTES / 2 - "{}".len();
        for part in parts.into_iter().filter(|part| !matches!(part, Part::Text(text) if text.is_empty())) {
            let length = match &part {
                Part::Text(text) => text.len(),
                _ => part.expression().len().max("{word}".len()),
            };
            if length > room {
                if let Part::Text(text) = part {
                    kept.push(Part::Text(start_within(&text, room).to_owned()));
                }
                kept.push(Part::Parameter(ANYTHING));
                break;
            }
            room -= length;
            kept.push(part);
        }
        Self(kept)
    }

    pub fn literal(text: &str) -> Self {
        Self::new([Part::Text(text.to_owned())])
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// What the shapes have in common that one function should serve.
    pub fn family(&self) -> Self {
        Self(self.0.iter().map(Part::widest).collect())
    }

    /// Makes it cover another shape of its family too.
    pub fn widen(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0).filter(|(own, other)| **own != **other) {
            *own = other.widest();
        }
    }

    /// The Cucumber Expression.
    pub fn expression(&self) -> String {
        self.0.iter().map(Part::expression).collect()
    }
}
