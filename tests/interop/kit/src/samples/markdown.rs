use cwt::{DocString, Table, given, then, when};

#[given("some TypeScript code:")]
fn typescript(_code: DocString) {}

#[given("some classic Gherkin:")]
fn gherkin(_code: DocString) {}

#[when("we use a data table and attach something and then {word}")]
fn log_then(outcome: &str, _table: Table) {
    cwt::log(format!("We are logging some plain text ({outcome})"));
    if outcome == "fail" {
        panic!("You asked me to fail");
    }
}

#[then("this might or might not run")]
fn last() {}
