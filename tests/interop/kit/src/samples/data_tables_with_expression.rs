use cwt::{Table, given};

#[given("a {string} with a table")]
fn with_table(name: &str, table: Table) {
    assert_eq!(name, "Cucumber");
    assert_eq!(table.raw(), [["Species", "Cucumis sativus"]]);
}
