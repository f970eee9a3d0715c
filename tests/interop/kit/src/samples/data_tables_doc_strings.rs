use cwt::{DocString, Table, given};

#[given("a step with a data table a doc string")]
fn table_first(table: Table, doc: DocString) {
    assert_eq!(table.raw(), [["hello"]]);
    assert_eq!(doc.text(), "world");
}

#[given("a step with a doc string a data table")]
fn doc_string_first(doc: DocString, table: Table) {
    assert_eq!(doc.text(), "hello");
    assert_eq!(table.raw(), [["world"]]);
}
