//! Steps for the files that other Cucumbers got wrong. Each logs what it has been given.

use cwt::{DocString, Scenario, Step, Table, after, step};

#[step(regex = "^(a raked bed|an open door|a lamp|the lamp glows|a full kettle|it whistles|the oven is cold)$")]
#[step(regex = "^(le four est chaud|il sonne|a letter|a crate|a chair has 4 legs)$")]
#[step(regex = "^(?:a bistro rated|a bell playing|a ferry to|the door is) (.*)$")]
fn got(text: &str, scenario: &Scenario, _: &Step) {
    scenario.log(format!("got {text} {:?}", scenario.tags().collect::<Vec<_>>()));
}

#[step("labels {string} and {string}")]
fn labels(both: &[String]) {
    cwt::log(both.join("|"));
}

#[step("the verse:")]
fn verse(text: &DocString) {
    cwt::log(format!("{:?}", text.text()));
}

#[step("the roster:")]
fn roster(table: &Table) {
    cwt::log(format!("{table:?}"));
}

#[step("{int} plums")]
fn plums(_: u8) {}

#[step("{int} {word}")]
fn fruit(_: u8, _: &str) {}

type Verdict = Result<(), String>;

#[step("the scale refuses the load")]
#[step("the fuse blows")]
fn refuses() -> Verdict {
    Err("refused".into())
}

#[after]
fn last() {
    cwt::log("the after-hook");
}
