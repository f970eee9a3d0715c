//! Compares a table or a doc string with what really happened.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::comparison::Place;
use super::floats::floats_in;
use super::json::Json;
use super::json_layout::laid_out_like;
use super::table::to_text;
use super::updating::Recorder;
use super::{DocString, Table, misfits};
use crate::diff::{self, EXPECTED_ACTUAL};
use crate::edit::Value;

type Rows = Vec<Vec<String>>;

// The opening words of each kind of failure.
const ROWS_DIFFER: &str = "the rows differ";
const TEXT_DIFFERS: &str = "the text differs";
const JSON_DIFFERS: &str = "the JSON differs";
const NOT_JSON: &str = "the doc string is not valid JSON";

/// An argument whose comparison has failed, and what it would have to hold to pass.
#[derive(Clone, Copy)]
enum Mismatch<'a> {
    /// The actual rows are a whole table: where the comparison skips the header, they start with it.
    Rows(&'a Table, &'a [Vec<String>]),
    Text(&'a DocString, &'a str),
    /// The actual JSON has its keys in the doc string's order.
    Json(&'a DocString, &'a Json),
}

impl Mismatch<'_> {
    fn message(self) -> String {
        match self {
            Self::Rows(expected, actual) => {
                let heading = expected.placed(0, 0, format_args!("{ROWS_DIFFER} {EXPECTED_ACTUAL}"));
                format!("{heading}\n{}", diff::of_rows(expected.raw(), actual))
            }
            Self::Text(expected, actual) => {
                expected.placed(format_args!("{TEXT_DIFFERS} {EXPECTED_ACTUAL}\n{}", diff::of_texts(expected, actual)))
            }
            Self::Json(expected, actual) => expected.placed(describe_json(expected, &actual.to_string())),
        }
    }

    /// What the feature file would have to say.
    fn wanted(self) -> Value {
        match self {
            Self::Rows(expected, actual) => Value::Rows(expected.as_written(actual)),
            Self::Text(_, actual) => Value::Text(actual.to_owned()),
            Self::Json(expected, actual) => {
                let is_exact = |text: &String| Json::parse(text).as_ref() == Ok(actual);
                Value::Text(
                    Some(laid_out_like(expected, actual)).filter(is_exact).unwrap_or_else(|| actual.to_string()),
                )
            }
        }
    }
}

/// Every failed comparison ends here. It returns only under `--update`, and then the step has failed all the same.
#[track_caller]
fn fail(mismatch: Mismatch<'_>) {
    let place = match mismatch {
        Mismatch::Rows(expected, _) => expected.place(),
        Mismatch::Text(expected, _) | Mismatch::Json(expected, _) => expected.place(),
    };
    match Recorder::of(place) {
        Some(recorder) => recorder.differed(mismatch.wanted(), mismatch.message()),
        None => panic!("{}", mismatch.message()),
    }
}

/// Every other comparison ends here. An argument that has matched once must stay, whatever else it is compared with.
fn pass(place: Option<Place<'_>>) {
    if let Some(recorder) = Recorder::of(place) {
        recorder.matched();
    }
}

/// A comparison whose panic is quoted in a message. It holds the text before the panic's opening words.
pub struct FailedComparison<'m>(&'m str);

/// Finds the comparisons that have led to a failure. A panic's text is all that is left of one on another thread.
pub fn failed_comparisons(message: &str) -> impl Iterator<Item = FailedComparison<'_>> {
    let found = [ROWS_DIFFER, TEXT_DIFFERS, JSON_DIFFERS, NOT_JSON].map(|words| message.match_indices(words));
    // Only cwt's own words are followed by a diff or a reason.
    let is_own = |&(at, words): &(usize, &str)| {
        words == NOT_JSON || message[at + words.len()..].trim_start().starts_with(EXPECTED_ACTUAL)
    };
    found.into_iter().flatten().filter(is_own).map(|(at, _)| FailedComparison(&message[..at]))
}

impl FailedComparison<'_> {
    /// The argument's first line, if it is written in this file.
    pub fn line_in(&self, path: &str) -> Option<u32> {
        let (before, line) = self.0.strip_suffix(": ")?.rsplit_once(':')?;
        line.parse().ok().filter(|_| before.ends_with(path))
    }
}

fn describe_json(expected: &str, actual: &str) -> String {
    let expected = match Json::parse(expected) {
        Ok(json) => json.to_string(),
        Err(reason) => return format!("{NOT_JSON}: {reason}\nthe actual value is:\n{actual}"),
    };
    let is_unparsed = serde_json::from_str::<String>(actual)
        .is_ok_and(|text| matches!(Json::parse(&text), Ok(Json::Object(_) | Json::Array(_))));
    let advice = "\nthe actual value is a string with JSON in it; parse it first, as a `serde_json::Value`";
    let advice = if is_unparsed { advice } else { "" };
    format!("{JSON_DIFFERS} {EXPECTED_ACTUAL}\n{}{advice}", diff::of_json(&expected, actual))
}

impl Table {
    /// Checks that `actual` holds the rows below the header, in the same order.
    ///
    /// # Panics
    /// With an aligned diff, if it does not.
    #[track_caller]
    pub fn assert_rows(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(1, to_text(actual));
    }

    /// Checks that `actual` holds the rows below the header, each as often, in any order.
    ///
    /// # Panics
    /// With an aligned diff, if it does not.
    #[track_caller]
    pub fn assert_rows_in_any_order(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(1, in_order_of(self.data_rows(), to_text(actual)));
    }

    /// As [`assert_rows`](Self::assert_rows), for a table with no header.
    ///
    /// # Panics
    /// With an aligned diff, if the rows differ.
    #[track_caller]
    pub fn assert_raw(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(0, to_text(actual));
    }

    /// As [`assert_rows_in_any_order`](Self::assert_rows_in_any_order), for a table with no header.
    ///
    /// # Panics
    /// With an aligned diff, if the rows differ.
    #[track_caller]
    pub fn assert_raw_in_any_order(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        self.assert_from(0, in_order_of(self.raw(), to_text(actual)));
    }

    #[track_caller]
    fn assert_from(&self, first_row: usize, actual: Rows) {
        let (header, expected) = self.raw().split_at(first_row.min(self.row_count()));
        if expected == actual { pass(self.place()) } else { fail(Mismatch::Rows(self, &[header, &actual].concat())) }
    }
}

/// Sorts `actual` into the order of `expected`. A row that differs takes the place of the missing row that is most
/// like it, so that a diff shows them together; any others come last. The order of `actual` has no effect.
fn in_order_of(expected: &[Vec<String>], actual: Rows) -> Rows {
    /// Each row that differs is compared with no more missing rows than this, which bounds the work.
    const MAX_CANDIDATES: usize = 100;
    let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
    for (position, row) in expected.iter().enumerate().rev() {
        positions.entry(row).or_default().push(position);
    }
    let mut placed = Vec::with_capacity(actual.len());
    let mut differing = Vec::new();
    for row in actual {
        match positions.get_mut(&row).and_then(Vec::pop) {
            Some(position) => placed.push((position, row)),
            None => differing.push(row),
        }
    }
    differing.sort();
    // The first rows are at the end, where taking one out moves few others.
    let mut missing: BTreeSet<_> = positions.into_values().flatten().map(Reverse).collect();
    let mut most_alike = |row: &Vec<String>| {
        let equal_cells = |at: usize| expected[at].iter().zip(row).filter(|(one, other)| one == other).count();
        let best = *missing.iter().rev().take(MAX_CANDIDATES).min_by_key(|at| Reverse(equal_cells(at.0)))?;
        missing.remove(&best).then_some(best.0)
    };
    placed.extend(differing.into_iter().map(|row| (most_alike(&row).unwrap_or(usize::MAX), row)));
    placed.sort_by_key(|(position, _)| *position);
    placed.into_iter().map(|(_, row)| row).collect()
}

impl DocString {
    /// Checks that `actual` is exactly this text. White space counts, and so does a line break at the end.
    ///
    /// # Panics
    /// With a diff in which such white space is visible, if it is not.
    #[track_caller]
    pub fn assert_text(&self, actual: &str) {
        if self.text() == actual { pass(self.place()) } else { fail(Mismatch::Text(self, actual)) }
    }

    /// Checks that `actual`, written as JSON, is the value that this text holds.
    ///
    /// Layout and the order of keys do not count. Numbers are compared as exact decimals, so `1`, `1.0` and `1e0` are
    /// equal, and no digit is rounded away.
    ///
    /// # Panics
    /// With a diff, if the values differ. Also if either is not valid JSON, or has a key twice in one object. JSON has
    /// no NaN and no infinity.
    #[track_caller]
    pub fn assert_json(&self, actual: &(impl Serialize + ?Sized)) {
        self.assert_json_text(serde_json::to_string(actual), &|| floats_in(actual));
    }

    #[track_caller]
    fn assert_json_text(&self, actual: serde_json::Result<String>, floats: &dyn Fn() -> Vec<f64>) {
        let floats = LazyCell::new(floats);
        let parse = |text: String| {
            let not_finite = text.contains("null").then(|| floats.iter().find(|float| !float.is_finite())).flatten();
            not_finite.map_or_else(|| Json::parse(&text), |float| Err(format!("it has the number {float}")))
        };
        let mut actual = match actual.map_err(|error| error.to_string()).and_then(parse) {
            Ok(json) => json,
            Err(reason) => {
                let message = self.placed(format_args!("the actual value is not valid JSON: {reason}"));
                misfits::remember(&message);
                panic!("{message}")
            }
        };
        if let Ok(expected) = Json::parse(self) {
            actual.imitate(&expected, &|float| floats.contains(&float));
            if actual == expected {
                return pass(self.place());
            }
        }
        fail(Mismatch::Json(self, &actual));
    }
}
