use std::collections::HashMap;

use cwt::{DocString, Step, Table, assert_crosscheck_eq, crosscheck_eval, crosscheck_expect_error, step};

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
pub fn table(rows: &str) -> Table {
    crosscheck_eval!(in self, format!("* anything\n{rows}")).read(|taken: &Taken| taken.table.clone().unwrap())
}

/// Its opening fence is on line 4.
pub fn doc_string(text: &str) -> DocString {
    let source = format!("* anything\n```\n{text}\n```");
    crosscheck_eval!(in self, source).read(|taken: &Taken| taken.text.clone().unwrap())
}

pub fn panic_of(work: impl FnOnce()) -> String {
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

#[test]
fn columns_and_cells_read_headings_and_booleans_as_records_do() {
    let stock = table("| In Stock | id | ID |\n| Yes | 1 | 2 |\n| FALSE | 3 | 4 |");
    assert_eq!((stock.column("in_stock"), stock.cell(1, 0)), (Ok(vec![true, false]), Ok(true)));
    assert_eq!((stock.column("ID"), stock.cell(1, 0)), (Ok(vec![2, 4]), Ok(String::from("Yes"))));
    assert_says!(stock.column::<u8>("Id").unwrap_err(), "`Id` could be any of `id`, `ID`");
    assert_says!(stock.column::<bool>("in_stok").unwrap_err(), "did you mean `In Stock`?");
}

#[test]
fn arguments_can_be_made_for_unit_tests() {
    let stock = Table::from_rows([["name", "count"], ["fig", "x"]]);
    assert_eq!(stock, table("| name | count |\n| fig | x |"));
    assert_eq!(stock.data_rows(), [["fig", "x"]]);
    assert_says!(stock.column::<u8>("count").unwrap_err(), "row 2 of the table: column `count`: cannot convert");
    assert_says!(Table::from_rows([[0; 0]; 0]).cell::<u8>(0, 0).unwrap_err(), "no cell [0][0] in 0 rows");
    assert_says!(
        panic_of(|| drop(Table::from_rows([vec![1, 2], vec![3]]))),
        "row 2 has 1 cells, but the first row has 2"
    );
    assert_eq!(DocString::from("a\nb"), doc_string("a\nb"));
}
