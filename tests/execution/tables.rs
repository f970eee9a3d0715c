use std::collections::HashMap;

use cwt::{DocString, Step, Table, assert_crosscheck_eq, crosscheck_eval, crosscheck_expect_error, step};
use serde::Deserialize;

use crate::assert_says;

#[derive(Default)]
struct Taken {
    table: Option<Table>,
    text: Option<DocString>,
}

#[step("anything")]
fn anything(taken: &mut Taken, text: Option<DocString>, table: Option<Table>) {
    *taken = Taken { table, text };
}

#[step("a table")]
fn a_table(_: &Table) {}

#[step("nothing")]
fn nothing() {}

#[step("the step")]
fn the_step(taken: &mut Taken, step: &Step) {
    *taken = Taken { table: step.table().cloned(), text: step.doc_string().cloned() };
}

/// Its first row is on line 4.
fn table(rows: &str) -> Table {
    crosscheck_eval!(in self, format!("* anything\n{rows}")).read(|taken: &Taken| taken.table.clone().unwrap())
}

fn panic_of(work: impl FnOnce()) -> String {
    *std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_err().downcast().unwrap()
}

#[test]
fn an_argument_that_nothing_takes_or_that_is_missing_fails_the_step() {
    assert_says!(crosscheck_expect_error!(in self, "* nothing\n| a |"), "nothing reads this step's table");
    assert_says!(
        crosscheck_expect_error!(in self, "* a table\n| a |\n```\n```"),
        "nothing reads this step's doc string"
    );
    assert_says!(crosscheck_expect_error!(in self, "* a table"), "takes a `Table`, but this step has none");
}

#[test]
fn a_step_may_carry_both_with_placeholders_filled_in() {
    let source = "Scenario Outline:\n* the step\n  \"\"\"<type>\n     <pet>\n   $$$\n  \"\"\"\n  | <pet> |\nExamples:\n| pet | type |\n| $1 otter | txt |";
    let session = crosscheck_eval!(in self, source);
    let text = session.read(|taken: &Taken| taken.text.clone().unwrap());
    assert_eq!((text.lines().collect(), text.media_type()), (vec!["   $1 otter", " $$$"], Some("txt")));
    assert_crosscheck_eq!(session, |taken: &Taken| taken.table.as_ref().unwrap()[0][0].clone(), "$1 otter");
}

const STOCK: &str = "| name | count | colour |\n| fig | 2 | Green |\n| plum | 30 | |";

#[test]
fn a_table_can_be_read_by_row_column_and_cell() {
    let stock = table(STOCK);
    assert_eq!((stock.row_count(), stock.column_count(), &*stock[2][0]), (3, 3, "plum"));
    assert_eq!(stock.hashes()[1]["count"], "30");
    assert_eq!(stock.transpose().raw()[1], ["count", "2", "30"]);
    assert_eq!(stock.column::<u8>("count"), Ok(vec![2, 30]));
    assert_eq!((stock.optional_cell::<u8>(1, 1), stock.optional_cell::<u8>(2, 2)), (Ok(Some(2)), Ok(None)));
    assert_says!(
        stock.cell::<u8>(2, 0).unwrap_err(),
        "crosscheck.feature:6: column `name`: cannot convert \"plum\" to `u8`"
    );
    assert_says!(stock.cell::<u8>(3, 0).unwrap_err(), "no cell [3][0]");
    assert_says!(stock.column::<u8>("cuont").unwrap_err(), "crosscheck.feature:4: no column `cuont`");
    assert_eq!(
        table("| a | 1 |\n| b | 2 |").rows_hash(),
        HashMap::from([("a".into(), "1".into()), ("b".into(), "2".into())])
    );
}

#[test]
fn a_map_that_would_lose_a_cell_is_refused() {
    assert_says!(panic_of(|| drop(table("| a | a |\n| 1 | 2 |").hashes())), "`a` is there twice");
    assert_says!(
        panic_of(|| drop(table("| a | 1 |\n| a | 2 |").rows_hash())),
        "crosscheck.feature:5: `a` is there twice"
    );
    assert_says!(panic_of(|| drop(table(STOCK).rows_hash())), "expected 2 columns");
}

#[derive(Debug, PartialEq, Deserialize)]
enum Colour {
    Green,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Fruit {
    name: String,
    count: u8,
    colour: Option<Colour>,
}

#[test]
fn rows_become_records() {
    let fruit = |name: &str, count, colour| Fruit { name: name.into(), count, colour };
    assert_eq!(table(STOCK).deserialize(), Ok(vec![fruit("fig", 2, Some(Colour::Green)), fruit("plum", 30, None)]));
    assert_eq!(table("| name | 7 |\n| count | 7 |").deserialize_vertical(), Ok(fruit("7", 7, None)));
}

#[test]
fn a_record_s_error_names_the_line_and_the_column() {
    let error = |rows: &str| table(rows).deserialize::<Fruit>().unwrap_err();
    assert_says!(
        error(&STOCK.replace("30", "300")),
        "crosscheck.feature:6: column `count`: cannot convert \"300\" to `u8`"
    );
    assert_says!(
        error(&STOCK.replace("Green", "Blue")),
        "crosscheck.feature:5: column `colour`: unknown variant `Blue`"
    );
    assert_says!(error(&STOCK.replace("colour", "color")), "column `color`: the record has no field of this name");
    assert_says!(error("| name |\n| fig |"), "crosscheck.feature:5: missing field `count`");
    assert_says!(
        table("| name | fig |\n| count | x |").deserialize_vertical::<Fruit>().unwrap_err(),
        "crosscheck.feature:5: column `count`"
    );
}

#[test]
fn comparing_rows_shows_an_aligned_diff() {
    let expected = table("| name | n |\n| fig | 2 |\n| plum | 3 |\n| fig | 2 |");
    let shuffled = [["plum", "3"], ["fig", "2"], ["fig", "2"]];
    expected.assert_rows([["fig", "2"], ["plum", "3"], ["fig", "2"]]);
    expected.assert_rows_in_any_order(shuffled);
    assert_says!(panic_of(|| expected.assert_rows(shuffled)), "crosscheck.feature:4: the rows differ");
    assert_says!(panic_of(|| expected.assert_raw_in_any_order(shuffled)), "- | name | n |");
    assert_says!(
        panic_of(|| expected.assert_rows_in_any_order([["柿の木", "10"], ["plum", "3"], ["fig", "2"]])),
        "  | name   | n  |\n  | fig    | 2  |\n  | plum   | 3  |\n- | fig    | 2  |\n+ | 柿の木 | 10 |"
    );
    table("| 1 |\n| 2 |").assert_raw([[1], [2]]);
}
