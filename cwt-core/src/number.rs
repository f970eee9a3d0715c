//! Reads the whole numbers in tags, flags and settings.

use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

/// What to say of a number that does not fit its type.
pub const TOO_LARGE: &str = "this number is too large";

/// The error is for the user.
pub fn whole_number<T: FromStr<Err = ParseIntError>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| number_problem(&error, "a whole number"))
}

/// Says why a text is not the `expected` kind of number.
pub fn number_problem(error: &ParseIntError, expected: &str) -> String {
    match error.kind() {
        IntErrorKind::PosOverflow => TOO_LARGE.to_owned(),
        _ => format!("expected {expected}"),
    }
}
