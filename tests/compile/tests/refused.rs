//! Code that must not compile. After a change, `TRYBUILD=overwrite` rewrites the `.stderr` files.

use std::path::Path;

#[test]
fn each_mistake_gets_one_error_with_its_message() {
    trybuild::TestCases::new().compile_fail("tests/refused/*/*.rs");

    // Keeps a rewritten snapshot from accepting errors that follow from the first.
    let list = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = list(Path::new("tests/refused")).flat_map(|group| list(&group));
    let cases: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let snapshot = std::fs::read_to_string(case.with_extension("stderr")).unwrap();
        let messages = snapshot.lines().filter(|line| line.starts_with("error") || line.starts_with("warning"));
        assert_eq!(messages.count(), 1, "{}", case.display());
    }
}
