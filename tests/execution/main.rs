//! The rules of execution, each held on both engines.

mod crosscheck;
mod diffs;
mod fixtures;
mod hidden_fields;
mod hooks;
mod parameters;
mod patterns;
mod record_comparisons;
mod records;
mod steps;
mod substeps;
mod tables;
mod waiting;

/// Asserts that a value's text has each of these pieces.
#[macro_export]
macro_rules! assert_says {
    ($value:expr, $($piece:expr),+ $(,)?) => {{
        let text = $value.to_string();
        $(assert!(text.contains($piece), "{:?} is not in:\n{text}", $piece);)+
    }};
}
