//! How reading a record fails, in enough detail to learn from.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use crate::argument::names;
use crate::definition::ParameterType;
use crate::diagnostic::clip;

const PARAMETER_ADVICE: &str = "to read it with its `FromStr`, give a parameter type `#[param(cell)]` in place of \
                                `Deserialize`, or the field `#[serde(deserialize_with = \"cwt::from_cell\")]`";

#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    pub problem: Problem,
    pub place: Place,
}

/// The part of a row that was being read. A number is a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// The record as a whole, or a cell that serde had put aside and read later.
    Row,
    Heading(usize),
    Cell(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Problem {
    /// The type wants another kind of value, which it describes.
    WrongKind(String),
    /// The type takes this kind of value, but not this one. It describes what it wants.
    WrongValue(String),
    UnknownVariant {
        text: String,
        variants: &'static [&'static str],
    },
    UnknownField,
    MissingField(&'static str),
    DuplicateField(&'static str),
    /// The type asked a cell for something that the cell was not ready to give.
    Unanswered,
    /// The type's own words.
    Custom(String),
    /// Our own words.
    Refused(String),
}

impl Problem {
    /// Says what is wrong with a cell or a heading that holds `text`.
    pub fn explain(&self, text: &str) -> String {
        match self {
            Self::WrongKind(wanted) | Self::WrongValue(wanted) if text.is_empty() => empty(wanted),
            Self::WrongKind(wanted) if wanted.starts_with("struct ") => {
                format!("a cell cannot hold {wanted}; {PARAMETER_ADVICE}")
            }
            Self::WrongKind(wanted) | Self::WrongValue(wanted) => {
                format!("cannot convert {:?} to {wanted}", clip(text))
            }
            Self::UnknownVariant { text, variants } if text.is_empty() => {
                empty(&format!("one of {}", names::quoted(variants)))
            }
            Self::UnknownVariant { text, variants } => {
                format!("unknown variant `{}`; {}", clip(text), names::choices(text, "variants", variants))
            }
            Self::UnknownField => "the record has no field of this name".into(),
            Self::MissingField(field) => format!("missing field `{field}`"),
            Self::DuplicateField(field) => format!("the field `{field}` is given twice; remove one"),
            Self::Unanswered => format!("the type does not say how to read {:?}", clip(text)),
            Self::Custom(message) | Self::Refused(message) => message.clone(),
        }
    }
}

/// Says that an empty cell will not do.
pub fn empty(wanted: &str) -> String {
    format!("the cell is empty, but must be {wanted}; fill it in, or give the field an `Option` or `#[serde(default)]`")
}

impl Error {
    /// The field that the record lacks, if that is the problem.
    pub fn missing_field_name(&self) -> Option<&'static str> {
        match self {
            Self { problem: Problem::MissingField(field), place: Place::Row } => Some(field),
            _ => None,
        }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Adds advice if the type is a parameter type with a derived `Deserialize`, which knows nothing of step text.
    pub fn with_advice(self, type_name: &str, text: &str) -> Self {
        let is_this_type = |kind: &ParameterType| kind.type_name.rsplit("::").next() == Some(type_name);
        if text.is_empty() || !inventory::iter::<ParameterType>().any(is_this_type) {
            return self;
        }
        let reason = self.problem.explain(text);
        Self::refused(format!("{reason}\n`{type_name}` was read with its `Deserialize`; {PARAMETER_ADVICE}"))
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Problem::Refused(message.into()).into()
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { problem, place: Place::Row }
    }
}

/// For a `Deserialize` that puts this error into a message of its own. The cell's text is not at hand here.
impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.problem {
            Problem::WrongKind(wanted) | Problem::WrongValue(wanted) => write!(f, "expected {wanted}"),
            problem => f.write_str(&problem.explain("")),
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        // This is how `deny_unknown_fields` speaks in a struct that flattens another.
        if message.starts_with("unknown field `") { Problem::UnknownField } else { Problem::Custom(message) }.into()
    }

    fn invalid_type(_: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Problem::WrongKind(wanted.to_string()).into()
    }

    fn invalid_value(_: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Problem::WrongValue(wanted.to_string()).into()
    }

    fn invalid_length(_: usize, wanted: &dyn Expected) -> Self {
        Problem::WrongValue(wanted.to_string()).into()
    }

    fn unknown_variant(text: &str, variants: &'static [&'static str]) -> Self {
        Problem::UnknownVariant { text: text.to_owned(), variants }.into()
    }

    fn missing_field(field: &'static str) -> Self {
        Problem::MissingField(field).into()
    }

    fn duplicate_field(field: &'static str) -> Self {
        Problem::DuplicateField(field).into()
    }
}
