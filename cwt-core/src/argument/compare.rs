//! Compares a table or a doc string with what really happened, and tells its step the result.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::actual::Actual;
use super::actual_cell::ActualCell;
use super::comparison::{Place, Wanted};
use super::failed::{ROWS_DIFFER, TEXT_DIFFERS};
use super::matching::rows::Order;
use super::matching::{self, Attempt, Scope, Vars, Verdict};
use super::updating::Recorder;
use super::{DocString, Table, fields, json_diff, misfits};
use crate::diagnostic::clip;
use crate::diff::{self, EXPECTED_ACTUAL};
use crate::edit::{Refusal, Value};

type Rows = Vec<Vec<String>>;

/// One comparison. `Written` is the content of a table or of a doc string.
struct Check<'a, Written> {
    written: &'a Written,
    place: Option<Place<'a>>,
    /// All the texts in which patterns may stand.
    texts: fn(&Written) -> Vec<&str>,
    /// Starts a message with the place of the text at a position.
    placed: &'a dyn Fn(usize, &str) -> String,
    attempt: Attempt<'a, Written>,
}

impl<Written> Check<'_, Written> {
    fn judge(&self, written: &Written, vars: Option<&Vars>) -> Result<Verdict<Written>, String> {
        let scope =
            Scope::new(vars, (self.texts)(written).into_iter()).map_err(|(at, error)| (self.placed)(at, &error))?;
        matching::judge(written, scope, self.attempt).map_err(|error| (self.placed)(0, &error))
    }

    /// It returns from a failed comparison only under `--update`, and then the step has failed all the same.
    #[track_caller]
    fn run(&self, vars: Option<&mut Vars>, describe: &dyn Fn(&Written) -> String, value: &dyn Fn(Written) -> Value) {
        let Verdict { respelled, checks_less, captured } = match self.judge(self.written, vars.as_deref()) {
            Ok(verdict) => verdict,
            Err(message) => misfits::raise(&message),
        };
        match (respelled, Recorder::of(self.place)) {
            (None, recorder) => recorder.into_iter().for_each(Recorder::matched),
            (Some(respelled), None) => panic!("{}", describe(&respelled)),
            (Some(respelled), Some(recorder)) => {
                let message = describe(&respelled);
                let would_pass = self.judge(&respelled, vars.as_deref()).is_ok_and(|it| it.respelled.is_none());
                let wanted = match (checks_less, would_pass) {
                    (true, _) => Wanted::Refused(Refusal::WouldCheckLess),
                    (false, false) => Wanted::Refused(Refusal::WouldNotMatch),
                    (false, true) => Wanted::Value(value(respelled)),
                };
                recorder.differed(wanted, message);
            }
        }
        // After a failure too, so that under `--update` the later steps can run.
        if let Some(vars) = vars {
            captured.iter().for_each(|(name, value)| vars.set(name, value));
        }
    }
}

/// Whether an actual object may have keys that the expected one has not.
#[derive(Clone, Copy)]
pub enum MoreKeys {
    Allowed,
    Refused,
}

/// Whether a table's first row is left out of the comparison.
#[derive(Clone, Copy)]
pub enum Header {
    Skipped,
    Compared,
}

#[track_caller]
pub fn rows(table: &Table, vars: Option<&mut Vars>, header: Header, order: Order, actual: Rows) {
    let actual: Vec<_> = actual.into_iter().map(|row| row.into_iter().map(ActualCell::of_text).collect()).collect();
    cells(table, vars, header, order, &actual);
}

#[track_caller]
pub fn records(table: &Table, vars: Option<&mut Vars>, order: Order, actual: Result<Vec<Actual>, String>) {
    let rows = actual.map_err(|error| table.placed(0, 0, error));
    match rows.and_then(|records| fields::rows_of(table, &records).map_err(|error| error.to_string())) {
        Ok(rows) => cells(table, vars, Header::Skipped, order, &rows),
        Err(message) => panic!("{message}"),
    }
}

#[track_caller]
fn cells(table: &Table, vars: Option<&mut Vars>, header: Header, order: Order, actual: &[Vec<ActualCell>]) {
    let (header, body) = table.raw().split_at(usize::from(matches!(header, Header::Skipped)).min(table.row_count()));
    let columns = table.column_count().max(1);
    let whole = |body: &Rows| [header, body].concat();
    let check = Check {
        written: &body.to_vec(),
        place: table.place(),
        texts: |rows| rows.iter().flatten().map(String::as_str).collect(),
        placed: &|at, message| table.placed(header.len() + at / columns, at % columns, message),
        attempt: &|written, scope, bindings| matching::rows::compare(written, actual, order, scope, bindings),
    };
    let describe = |respelled: &Rows| {
        let heading = table.placed(0, 0, format_args!("{ROWS_DIFFER} {EXPECTED_ACTUAL}"));
        format!("{heading}\n{}", diff::of_rows(table.raw(), &whole(respelled)))
    };
    check.run(vars, &describe, &|respelled| Value::Rows(table.as_written(&whole(&respelled))));
}

#[track_caller]
fn of_doc_string(
    doc_string: &DocString,
    vars: Option<&mut Vars>,
    attempt: Attempt<'_, String>,
    describe: &dyn Fn(&String) -> String,
) {
    let check = Check {
        written: &doc_string.text().to_owned(),
        place: doc_string.place(),
        texts: |text| vec![text],
        placed: &|_, message| doc_string.placed(message),
        attempt,
    };
    check.run(vars, &|respelled| doc_string.placed(describe(respelled)), &Value::Text);
}

#[track_caller]
pub fn text(expected: &DocString, vars: Option<&mut Vars>, actual: &str) {
    let attempt: Attempt<'_, String> =
        &|written, scope, bindings| matching::text::compare(written, actual, scope, bindings);
    let describe =
        |respelled: &String| format!("{TEXT_DIFFERS} {EXPECTED_ACTUAL}\n{}", diff::of_texts(expected, respelled));
    of_doc_string(expected, vars, attempt, &describe);
}

/// Nothing says which part of the actual text is meant, so there is no value to update to.
#[track_caller]
pub fn contains(expected: &DocString, vars: Option<&mut Vars>, actual: &str) {
    const SHOWN_LINES: usize = 20;
    if expected.is_empty() {
        misfits::raise(&expected.placed("every text contains the empty one, so this would check nothing"));
    }
    if vars.map_or_else(|| actual.contains(expected.text()), |vars| is_in(expected, vars, actual)) {
        return Recorder::of(expected.place()).into_iter().for_each(Recorder::matched);
    }
    let mut lines: Vec<_> = actual.lines().take(SHOWN_LINES).map(|line| format!("\n  {}", clip(line))).collect();
    lines.extend(actual.lines().nth(SHOWN_LINES).map(|_| "\n  …".to_owned()));
    let found = if actual.is_empty() { " empty".to_owned() } else { format!(":{}", lines.concat()) };
    panic!("{}", expected.placed(format_args!("the text does not contain {:?}; it is{found}", clip(expected))));
}

#[track_caller]
pub fn is_in(expected: &DocString, vars: &mut Vars, actual: &str) -> bool {
    let attempt: Attempt<'_, &str> = &|written, scope, bindings| {
        Ok((!matching::text::contains(written, actual, scope, bindings)?).then_some(actual))
    };
    let scope = Scope::new(Some(vars), [expected.text()].into_iter()).map_err(|(_, error)| error);
    match scope.and_then(|scope| matching::judge(&expected.text(), scope, attempt)) {
        Ok(Verdict { respelled: None, captured, .. }) => {
            captured.iter().for_each(|(name, value)| vars.set(name, value));
            true
        }
        Ok(_) => false,
        Err(error) => misfits::raise(&expected.placed(error)),
    }
}

#[track_caller]
pub fn json(expected: &DocString, vars: Option<&mut Vars>, more_keys: MoreKeys, actual: Result<Actual, String>) {
    let Actual { json: actual, survey } = match actual {
        Ok(actual) => actual,
        Err(message) => panic!("{}", expected.placed(message)),
    };
    let floats = LazyCell::new(|| survey.floats.iter().map(|it| it.to_bits()).collect::<HashSet<_>>());
    let rules = matching::json::Rules {
        allows_more_keys: matches!(more_keys, MoreKeys::Allowed),
        is_float: &|float| floats.contains(&float.to_bits()),
    };
    let has_patterns = vars.is_some();
    let attempt: Attempt<'_, String> =
        &|written, scope, bindings| matching::json::compare(written, &actual, rules, scope, bindings);
    of_doc_string(expected, vars, attempt, &|respelled| json_diff::describe(expected, respelled, has_patterns));
}
