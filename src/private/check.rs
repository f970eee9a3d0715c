//! What `check_eq!` names.

use std::fmt::Arguments;

/// The check's message, with a diff if the values are long.
pub fn unequal(heading: Arguments<'_>, left: Arguments<'_>, right: Arguments<'_>) -> String {
    cwt_core::diff::unequal(&heading.to_string(), &left.to_string(), &right.to_string())
}
