use cwt::{DocString, given};

#[given("a {string} with a doc string:")]
fn with_doc_string(name: &str, doc: DocString) {
    assert_eq!((name, doc.text()), ("Cucumber", "Cucumis sativus"));
}
