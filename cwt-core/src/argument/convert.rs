//! Text to value.

use std::any::{Any, type_name};
use std::str::FromStr;

use crate::diagnostic::clip;

/// Parses a capture or a cell. The error names the value and the type.
pub fn convert<T: FromStr + 'static>(text: &str, describe: fn(T::Err) -> String) -> Result<T, String> {
    match text.parse::<T>() {
        Ok(value) if overflowed(&value, text) => Err(complain(text, type_name::<T>(), "the number is too large")),
        Ok(value) => Ok(value),
        Err(error) => Err(complain(text, type_name::<T>(), &describe(error))),
    }
}

/// Floats parse a number that is too large as infinity, and not as an error.
fn overflowed(value: &dyn Any, text: &str) -> bool {
    let is_infinite = match value.downcast_ref::<f64>() {
        Some(float) => float.is_infinite(),
        None => matches!(value.downcast_ref::<f32>(), Some(float) if float.is_infinite()),
    };
    is_infinite && text.contains(|c: char| c.is_ascii_digit())
}

fn complain(text: &str, type_name: &str, reason: &str) -> String {
    let separator = if reason.is_empty() { "" } else { ": " };
    format!("cannot convert {:?} to `{type_name}`{separator}{reason}", clip(text))
}

/// Reads a boolean as people type it in a table.
pub fn boolean(text: &str) -> Result<bool, String> {
    boolean_value(text)
        .ok_or_else(|| complain(text, "bool", "write true or false, yes or no, y or n, on or off, 1 or 0"))
}

pub fn boolean_value(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_one_of(["true", "yes", "y", "on", "1"]) {
        Some(true)
    } else {
        is_one_of(["false", "no", "n", "off", "0"]).then_some(false)
    }
}
