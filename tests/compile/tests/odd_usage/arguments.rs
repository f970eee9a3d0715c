//! The forms that a step's parameters take.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cwt::{DocString, Scenario, Step, Table, given, step, then, when};

use crate::{Seen, assert_seen};

#[given("stacked {int}")]
#[when(expr = "stacked again {int}")]
#[then(regex = r"stacked (\d+) times")]
#[cwt::step(r"^stacked as (\d+)$")]
fn stacked(seen: &mut Seen, number: u8) {
    seen.note(number);
}

#[test]
fn attributes_stack() {
    assert_seen!(
        "Given stacked 1\nWhen stacked again 2\nThen it is stacked 3 times over\nAnd stacked as 4",
        ["1", "2", "3", "4"]
    );
}

#[step(r"^maybe(?: (\d+))?(?: ([a-z]+))?$")]
fn maybe(number: Option<u8>, seen: &mut Seen, word: std::option::Option<&str>) {
    seen.note((number, word));
}

#[step("numbers {word} {int} {int}")]
fn numbers(seen: &mut Seen, first: &str, rest: &[i32]) {
    seen.note((first, rest));
}

#[step("words {word} {string}")]
async fn words(seen: &mut Seen, all: &[&str]) {
    seen.note(std::future::ready(all).await);
}

#[step(r"^either (?:(\d)|([a-z]))$")]
fn either(seen: &mut Seen, all: &[Option<char>]) {
    seen.note(all);
}

#[test]
fn captures_may_be_optional_or_taken_together() {
    assert_seen!("* maybe\n* maybe 1\n* maybe so", ["(None, None)", "(Some(1), None)", r#"(None, Some("so"))"#]);
    assert_seen!(
        "* numbers a 1 -2\n* words a 'b c'\n* either x",
        [r#"("a", [1, -2])"#, r#"["a", "b c"]"#, "[None, Some('x')]"]
    );
}

#[step("the longer of {word} and {word}")]
fn longer<'text, 'state: 'text>(seen: &'state mut Seen, left: &'text str, right: &'text str) {
    seen.note(std::cmp::max_by_key(left, right, |text| text.len()));
}

#[derive(Default)]
struct Pair(u8, u8);

#[step("patterns {word} {int}")]
fn patterns(Pair(left, right): &Pair, seen: &mut Seen, mut path: PathBuf, _: u8) {
    path.set_extension("rs");
    seen.note((left, right, path));
}

#[step("generic state")]
fn generic_state(seen: &mut Seen, map: &mut BTreeMap<&'static str, u8>, pair: Option<&mut Pair>) {
    *map.entry("calls").or_default() += 1;
    seen.note((map, pair.map(|it| it.0)));
}

#[test]
fn parameters_may_have_lifetimes_patterns_and_generic_types() {
    assert_seen!(
        "* the longer of abc and d\n* generic state\n* patterns lib 0\n* generic state",
        [r#""abc""#, r#"({"calls": 1}, None)"#, r#"(0, 0, "lib.rs")"#, r#"({"calls": 2}, Some(0))"#]
    );
}

const SIDE: usize = 2;

#[derive(Default)]
struct Grid<const CELLS: usize>;

#[step("sizes")]
fn sizes(
    seen: &mut Seen,
    _: &Grid<{ SIDE * SIDE }>,
    bytes: &[u8; if SIDE > 1 { 16 } else { 32 }],
) -> Result<(), impl std::fmt::Debug + use<>> {
    seen.note(u8::try_from(bytes.len())?);
    Ok::<_, std::num::TryFromIntError>(())
}

#[test]
fn types_may_have_constant_expressions_and_use_bounds() {
    assert_seen!("* sizes", ["16"]);
}

#[step("by value")]
fn by_value(seen: &mut Seen, table: cwt::Table, text: Option<DocString>) {
    seen.note((table, text.map(|it| it.len())));
}

#[step("by reference")]
fn by_reference(seen: &mut Seen, table: Option<&Table>, text: &DocString) {
    seen.note((table, text.text()));
}

#[step("by step")]
fn by_step(step: &Step, scenario: &Scenario, seen: &mut Seen) {
    seen.note((scenario.name(), step.keyword(), step.table()));
}

#[test]
fn tables_and_doc_strings_come_by_value_by_reference_or_with_the_step() {
    assert_seen!(
        "Scenario: S\n* by value\n|a|\n* by reference\n```\nb\n```\nAnd by step\n|c|",
        [r#"([["a"]], None)"#, r#"(None, "b")"#, r#"("S", "And", Some([["c"]]))"#]
    );
}
