//! Steps that compare their table or doc string with a value that the step's text gives.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use cwt::{DocString, Expected, Scenario, Step, Table, Vars, before_step, step};
use serde_json::Value;

static RUNNER: AtomicUsize = AtomicUsize::new(0);

/// A `main` that runs the same features twice.
pub fn run_twice() -> ! {
    let codes = [1, 2].map(|number| {
        RUNNER.store(number, Ordering::SeqCst);
        runner().run().code()
    });
    std::process::exit(codes[0].max(codes[1]).into())
}

fn runner() -> cwt::Runner {
    cwt::Runner::new().definitions(cwt::Definitions::in_module(module_path!()))
}

/// The text is JSON, or else the name of a file that has it.
fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| json(&std::fs::read_to_string(text).unwrap()))
}

fn rows(text: &str) -> Vec<Vec<String>> {
    serde_json::from_value(json(text)).unwrap()
}

#[step("the rows are {}")]
fn rows_are(actual: &str, expected: &Table) {
    expected.assert_rows(rows(actual));
}

#[step("the rows in any order are {}")]
fn rows_in_any_order_are(actual: &str, expected: &Table) {
    expected.assert_rows_in_any_order(rows(actual));
}

#[step("the cells are {}")]
fn cells_are(actual: &str, expected: &Table) {
    expected.assert_raw(rows(actual));
}

#[step("the columns are {}")]
fn columns_are(actual: &str, expected: &Table) {
    expected.transpose().assert_rows(rows(actual));
}

#[step("the text is {}")]
fn text_is(actual: &str, expected: &DocString) {
    expected.assert_text(json(actual).as_str().unwrap());
}

#[step("the JSON is {}")]
fn json_is(actual: &str, expected: &DocString) {
    expected.assert_json(&json(actual));
}

#[step("the variable {word} is {}")]
fn variable_is(vars: &mut Vars, name: &str, value: &str) {
    vars.set(name, json(value).as_str().unwrap());
}

#[step("the {word} pattern fits {}")]
fn pattern_fits(vars: &mut Vars, kind: &str, actual: &str, table: Option<&Table>, text: Option<&DocString>) {
    match (kind, table, text) {
        ("ordered", Some(table), _) => table.matching(vars).assert_rows(rows(actual)),
        ("unordered", Some(table), _) => table.matching(vars).assert_rows_in_any_order(rows(actual)),
        ("text", _, Some(text)) => text.matching(vars).assert_text(json(actual).as_str().unwrap()),
        ("JSON", _, Some(text)) => text.matching(vars).assert_json(&json(actual)),
        ("partial", _, Some(text)) => text.matching(vars).assert_json_includes(&json(actual)),
        _ => panic!("there is no such pattern"),
    }
}

#[step("twice {float} is {float}")]
#[step("twice €{float} is €{float}")]
fn twice(number: f64, double: Expected<f64>) {
    double.assert(2.0 * number);
}

#[step("{int} lies between {int} and {int}")]
fn between(number: i32, below: Expected<i32>, above: Expected<i32>) {
    below.assert(number - 1);
    above.assert(number + 1);
}

#[step("half of {int} is {int}")]
fn half(number: f64, half: Expected<f64>) {
    half.assert(number / 2.0);
}

#[step("{string} in capitals is {string}")]
fn in_capitals(text: &str, capitals: Expected<String>) {
    capitals.assert(text.to_uppercase());
}

#[step("both are new")]
fn both_are_new(table: &Table, text: &DocString) {
    table.assert_raw([["new"], ["row"]]);
    text.assert_text("new");
}

#[step("the cell is each of {}")]
fn cell_is_each(values: &str, expected: &Table) {
    values.split(", ").for_each(|value| expected.assert_raw([[value]]));
}

/// Counts the calls in this process, so a retry or a second engine gets the next value.
#[step("the cell is in turn {}")]
fn cell_is_in_turn(values: &str, expected: &Table) {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let value = values.split(", ").take(CALLS.fetch_add(1, Ordering::SeqCst) + 1).last();
    expected.assert_raw([value]);
}

#[step("the cell is soon {}", within = 60)]
fn cell_is_soon(values: &str, expected: &Table) {
    cell_is_in_turn(values, expected);
}

/// No two tries have the same value, and the file `tries` has the last.
#[step("the cell is the number of tries", within = 0.05)]
fn cell_is_tries(expected: &Table) {
    let tries = std::fs::read_to_string("tries").map_or(1, |text| text.parse::<u32>().unwrap() + 1);
    std::fs::write("tries", tries.to_string()).unwrap();
    expected.assert_raw([[tries]]);
}

/// Compares only in the runner with this number, or in each runner with a value of its own.
#[step("two cells are the number of runner {word}")]
fn cell_is_runner(which: &str, expected: &Table) {
    let number = RUNNER.load(Ordering::SeqCst).to_string();
    if which == "each" || which == number {
        expected.assert_raw(vec![[number]; 2]);
    }
}

#[step("the cell is the scenario's name")]
fn cell_is_name(scenario: &Scenario, expected: &Table) {
    expected.assert_raw([[scenario.name().trim_end_matches(char::is_numeric)]]);
}

#[step("the cell is new, and the step {}")]
fn cell_is_new_and(deed: &str, expected: &Table) {
    expected.assert_raw([["new"]]);
    act(deed);
}

#[step("a step that {}")]
fn act(deed: &str) {
    match deed {
        "passes" => {}
        "skips" => cwt::skip!(),
        "exits" => std::process::exit(7),
        "blocks" => loop {
            std::thread::park();
        },
        "edits the feature" => std::fs::write("features/a.feature", "Feature: Edited\n").unwrap(),
        "fails a check" => cwt::check!(deed.is_empty()),
        "loses a thread" => drop(std::thread::spawn(|| panic!("nobody asks")).join()),
        _ => panic!("it has failed"),
    }
}

#[step("a table from code differs")]
fn from_code() {
    Table::from_rows([["old"]]).assert_raw([["new"]]);
}

#[step("the cell is new on a thread whose panic is {word}")]
fn on_a_thread(fate: &str, expected: Table) {
    let ended = std::thread::spawn(move || expected.assert_raw([["new"]])).join();
    assert!(fate == "dropped" || ended.is_ok(), "{ended:?}");
}

#[step("the comparison panics")]
fn awaits_a_panic(expected: &Table) {
    assert!(catch_unwind(AssertUnwindSafe(|| expected.assert_raw([["new"]]))).is_err());
}

#[derive(Default)]
struct Kept(Option<Table>);

#[step("a table is kept")]
fn keep(kept: &mut Kept, table: Table) {
    kept.0 = Some(table);
}

#[step("the kept cell is new")]
fn kept_is_new(kept: &Kept) {
    kept.0.as_ref().unwrap().assert_raw([["new"]]);
}

#[before_step(tags = "@hook")]
fn compare_in_a_hook(step: &Step) {
    step.table().unwrap().assert_raw([["new"]]);
}

#[step("a run of its own fails")]
fn nested_run() {
    assert_eq!(runner().args(["inner", "--update"]).run().code(), 1);
}
