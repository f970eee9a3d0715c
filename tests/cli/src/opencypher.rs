//! The step vocabulary of the openCypher suite. There is no database behind it: each step checks
//! that its arguments are what the suite means, and that it comes at the right time.

use cwt::{DocString, Parameter, Step, Table, after, given, then, when};

#[derive(Default)]
struct Session {
    has_graph: bool,
    /// The last query, until a step has looked at its result.
    unchecked: Option<String>,
    queries: usize,
}

impl Session {
    fn take_result(&mut self) -> String {
        self.unchecked.take().expect("a query has run, and its result is not checked yet")
    }
}

#[derive(Parameter)]
enum Phase {
    CompileTime,
    Runtime,
    AnyTime,
}

/// The text must have arrived without its fences, and without the fence's indentation.
fn query_in(text: &DocString) -> String {
    assert!(text.contains(char::is_alphabetic) && !text.contains("\"\"\""), "{text:?}");
    assert!(text.lines().any(|line| !line.starts_with("      ")), "{text:?}");
    text.to_string()
}

#[given("an empty graph")]
#[given("any graph")]
fn graph(session: &mut Session) {
    assert!(!std::mem::replace(&mut session.has_graph, true), "the state is not fresh");
}

#[given("the binary-tree-{int} graph")]
fn tree(session: &mut Session, number: u8) {
    assert!(matches!(number, 1 | 2));
    graph(session);
}

#[given("having executed:")]
fn set_up(session: &Session, text: &DocString) {
    assert!(session.has_graph && query_in(text).to_uppercase().contains("CREATE"));
}

#[given("parameters are:")]
fn parameters(table: &Table) {
    assert!(table.rows_hash().iter().all(|(name, value)| !name.is_empty() && !value.is_empty()), "{table}");
}

#[given(regex = r"^there exists a procedure ([\w.]+)\((.*)\) :: \((.*)\) ?:$")]
fn procedure(name: &str, inputs: &str, outputs: &str, table: &Table) {
    let fields =
        [inputs, outputs].into_iter().flat_map(|list| list.split(", ")).filter_map(|field| field.split_once(" :: "));
    assert!(name.starts_with("test."));
    assert_eq!(table.header(), fields.map(|(field, _)| field).collect::<Vec<_>>());
}

#[when("executing( control) query:")]
fn execute(session: &mut Session, text: &DocString) {
    assert!(session.has_graph);
    session.unchecked = Some(query_in(text));
    session.queries += 1;
}

#[then(regex = r"^the result should be(?:, in (any )?order)?( \(ignoring element order for lists\))?:$")]
fn result(session: &mut Session, any_order: Option<&str>, loose_lists: Option<&str>, step: &Step) {
    assert_eq!(any_order.is_some(), step.text().contains("any order"));
    assert_eq!(loose_lists.is_some(), step.text().contains("ignoring"));
    let query = session.take_result().to_uppercase();
    let table = step.table().expect("the expected rows");
    assert!(query.contains("RETURN") || query.contains("CALL"), "{query}");
    assert!(table.raw().iter().flatten().all(|cell| !cell.is_empty() && cell.trim() == cell), "{table}");
}

#[then("the result should be empty")]
fn empty_result(session: &mut Session) {
    session.take_result();
}

#[then("no side effects")]
fn no_side_effects(session: &Session) {
    assert!(session.queries > 0);
}

#[then("the side effects should be:")]
fn side_effects(table: &Table) -> Result<(), cwt::TableError> {
    for row in 0..table.row_count() {
        let counted = table[row][0].strip_prefix(['+', '-']);
        assert!(matches!(counted, Some("nodes" | "relationships" | "labels" | "properties")), "{table}");
        table.cell::<u32>(row, 1)?;
    }
    Ok(())
}

#[then("a {word} should be raised at {phase}: {word}")]
fn error(session: &mut Session, kind: &str, _: Phase, detail: &str) {
    session.take_result();
    assert!(["Error", "Failed", "Found", "Missing"].iter().any(|ending| kind.ends_with(ending)), "{kind}");
    assert!(detail == "*" || detail.chars().all(char::is_alphanumeric), "{detail}");
}

#[after]
fn every_query_was_checked(session: &Session) {
    assert!(session.queries > 0 && session.unchecked.is_none());
}
