use cwt::{DocString, given};

#[given("a doc string:")]
fn doc_string(_doc: DocString) {}
