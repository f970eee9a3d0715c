//! The steps of the small features.

use cwt::{DocString, Table, given, step};

#[derive(Default)]
pub struct Trail(pub Vec<String>);

#[step("a note of {}")]
fn note(trail: &mut Trail, text: String, table: Option<Table>, doc_string: Option<DocString>) {
    trail.0.push(text);
    trail.0.extend(table.iter().flat_map(Table::raw).map(|row| row.join(",")));
    trail.0.extend(doc_string.iter().flat_map(DocString::lines).map(|line| format!("[{line}]")));
}

#[given("the door is open")]
fn open_the_door() {}

#[step("a fault")]
fn fault() -> Result<(), &'static str> {
    Err("the fault has struck")
}
