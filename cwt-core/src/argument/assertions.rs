//! The `assert_…` methods of tables and doc strings, exact and with patterns.

use serde::Serialize;

use super::actual::Actual;
use super::compare::{self, Header, MoreKeys};
use super::matching::rows::Order;
use super::table::to_text;
use super::{DocString, Table, Vars};

/// A table or a doc string whose `${…}` patterns are turned on. Its methods are those of [`Table`] and [`DocString`].
///
/// | Pattern | Matches |
/// |---|---|
/// | `${id}` | the variable's value. If it is not set, the step fails. |
/// | `${id:uuid}` | anything of that parameter type, which is stored once the whole comparison holds |
/// | `${_:int}` | the same, and stores nothing |
/// | `${_}` | any one JSON value, cell or part of a line |
/// | `${...}` | any number of lines, rows or array items |
/// | `$${` | the text `${` |
///
/// In JSON, a pattern in quotes matches the text of a string, and one without quotes stands for a whole value.
#[must_use = "it compares nothing until you call one of its methods"]
#[derive(Debug)]
pub struct Matching<'a, Expected> {
    expected: &'a Expected,
    vars: &'a mut Vars,
}

fn each_of(records: impl IntoIterator<Item: Serialize>) -> Result<Vec<Actual>, String> {
    records.into_iter().map(|record| Actual::of(&record)).collect()
}

impl Table {
    /// Turns on [patterns](Matching) such as `${id}` and `${_:uuid}` for one comparison.
    pub fn matching<'a>(&'a self, vars: &'a mut Vars) -> Matching<'a, Self> {
        Matching { expected: self, vars }
    }

    /// Checks that each row below the header is one of the `actual` structs or maps, in the same order.
    ///
    /// Only the fields that the headings name are compared. Headings and cells may be written in any way that
    /// [`deserialize`](Self::deserialize) reads, such as `Order No.`, `address.city`, `Yes` and `2.50`.
    ///
    /// # Panics
    /// With an aligned diff, if the rows differ. Also if no record has a field for some heading.
    #[track_caller]
    pub fn assert_records(&self, actual: impl IntoIterator<Item: Serialize>) {
        compare::records(self, None, Order::AsWritten, each_of(actual));
    }

    /// As [`assert_records`](Self::assert_records), in any order. Each row must be there as often as it is written.
    ///
    /// # Panics
    /// As [`assert_records`](Self::assert_records).
    #[track_caller]
    pub fn assert_records_in_any_order(&self, actual: impl IntoIterator<Item: Serialize>) {
        compare::records(self, None, Order::Any, each_of(actual));
    }

    /// Checks that `actual` holds the rows below the header, in the same order. Nothing checks the header, so prefer
    /// [`assert_records`](Self::assert_records).
    ///
    /// # Panics
    /// With an aligned diff, if it does not.
    #[track_caller]
    pub fn assert_rows(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self, None, Header::Skipped, Order::AsWritten, to_text(actual));
    }

    /// Checks that `actual` holds the rows below the header, each as often, in any order.
    ///
    /// # Panics
    /// With an aligned diff, if it does not.
    #[track_caller]
    pub fn assert_rows_in_any_order(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self, None, Header::Skipped, Order::Any, to_text(actual));
    }

    /// As [`assert_rows`](Self::assert_rows), for a table with no header.
    ///
    /// # Panics
    /// With an aligned diff, if the rows differ.
    #[track_caller]
    pub fn assert_raw(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self, None, Header::Compared, Order::AsWritten, to_text(actual));
    }

    /// As [`assert_rows_in_any_order`](Self::assert_rows_in_any_order), for a table with no header.
    ///
    /// # Panics
    /// With an aligned diff, if the rows differ.
    #[track_caller]
    pub fn assert_raw_in_any_order(&self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self, None, Header::Compared, Order::Any, to_text(actual));
    }
}

impl Matching<'_, Table> {
    /// [`Table::assert_records`] with patterns.
    #[track_caller]
    pub fn assert_records(self, actual: impl IntoIterator<Item: Serialize>) {
        compare::records(self.expected, Some(self.vars), Order::AsWritten, each_of(actual));
    }

    /// [`Table::assert_records_in_any_order`] with patterns.
    #[track_caller]
    pub fn assert_records_in_any_order(self, actual: impl IntoIterator<Item: Serialize>) {
        compare::records(self.expected, Some(self.vars), Order::Any, each_of(actual));
    }

    /// [`Table::assert_rows`] with patterns.
    #[track_caller]
    pub fn assert_rows(self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self.expected, Some(self.vars), Header::Skipped, Order::AsWritten, to_text(actual));
    }

    /// [`Table::assert_rows_in_any_order`] with patterns.
    #[track_caller]
    pub fn assert_rows_in_any_order(self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self.expected, Some(self.vars), Header::Skipped, Order::Any, to_text(actual));
    }

    /// [`Table::assert_raw`] with patterns.
    #[track_caller]
    pub fn assert_raw(self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self.expected, Some(self.vars), Header::Compared, Order::AsWritten, to_text(actual));
    }

    /// [`Table::assert_raw_in_any_order`] with patterns.
    #[track_caller]
    pub fn assert_raw_in_any_order(self, actual: impl IntoIterator<Item: IntoIterator<Item: ToString>>) {
        compare::rows(self.expected, Some(self.vars), Header::Compared, Order::Any, to_text(actual));
    }
}

impl DocString {
    /// Turns on [patterns](Matching) such as `${id}` and `${_:uuid}` for one comparison.
    pub fn matching<'a>(&'a self, vars: &'a mut Vars) -> Matching<'a, Self> {
        Matching { expected: self, vars }
    }

    /// Checks that `actual` is exactly this text. White space counts, and so does a line break at the end.
    ///
    /// # Panics
    /// With a diff in which such white space is visible, if it is not.
    #[track_caller]
    pub fn assert_text(&self, actual: &str) {
        compare::text(self, None, actual);
    }

    /// Checks that `actual` contains this text. `--update` does not rewrite it.
    ///
    /// # Panics
    /// If it does not, or if this text is empty.
    #[track_caller]
    pub fn assert_text_includes(&self, actual: &str) {
        compare::contains(self, None, actual);
    }

    /// Checks that `actual`, written as JSON, is the value that this text holds. For JSON that you have as text, pass a
    /// [`JsonText`](super::JsonText).
    ///
    /// Layout and the order of keys do not count. Numbers are compared as exact decimals, so `1`, `1.0` and `1e0` are
    /// equal, and no digit is rounded away.
    ///
    /// # Panics
    /// With a diff, if the values differ. Also if either is not valid JSON, or has a key twice in one object. JSON has
    /// no NaN and no infinity.
    #[track_caller]
    pub fn assert_json(&self, actual: &(impl Serialize + ?Sized)) {
        compare::json(self, None, MoreKeys::Refused, Actual::of(actual));
    }

    /// As [`assert_json`](Self::assert_json), but the actual objects, at any depth, may have more keys. Arrays must still
    /// have the same items.
    ///
    /// # Panics
    /// As [`assert_json`](Self::assert_json).
    #[track_caller]
    pub fn assert_json_includes(&self, actual: &(impl Serialize + ?Sized)) {
        compare::json(self, None, MoreKeys::Allowed, Actual::of(actual));
    }
}

impl Matching<'_, DocString> {
    /// [`DocString::assert_text`] with patterns.
    #[track_caller]
    pub fn assert_text(self, actual: &str) {
        compare::text(self.expected, Some(self.vars), actual);
    }

    /// [`DocString::assert_text_includes`] with patterns.
    #[track_caller]
    pub fn assert_text_includes(self, actual: &str) {
        compare::contains(self.expected, Some(self.vars), actual);
    }

    /// Whether [`assert_text_includes`](Self::assert_text_includes) would pass. If so, this stores the same captures.
    ///
    /// # Panics
    /// If a pattern is malformed, or a variable is not set.
    #[must_use]
    #[track_caller]
    pub fn is_in(self, actual: &str) -> bool {
        compare::is_in(self.expected, self.vars, actual)
    }

    /// [`DocString::assert_json`] with patterns.
    #[track_caller]
    pub fn assert_json(self, actual: &(impl Serialize + ?Sized)) {
        compare::json(self.expected, Some(self.vars), MoreKeys::Refused, Actual::of(actual));
    }

    /// [`DocString::assert_json_includes`] with patterns.
    #[track_caller]
    pub fn assert_json_includes(self, actual: &(impl Serialize + ?Sized)) {
        compare::json(self.expected, Some(self.vars), MoreKeys::Allowed, Actual::of(actual));
    }
}
