//! What a step may return, and how each kind of error is described.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use anyhow::Context;
use cwt::{Status, assert_crosscheck_return, crosscheck_expect_error, given};

type Aliased = Result<(), Box<dyn Error + Send + Sync>>;
type Unit = ();

#[derive(Debug)]
struct OnlyDebug;

struct OnlyDisplay;

impl fmt::Display for OnlyDisplay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("only displayed")
    }
}

struct Neither;

#[given("a unit alias")]
fn unit_alias() -> Unit {}

#[given("an alias parses {word}")]
fn alias(text: &str) -> Aliased {
    text.parse::<u8>()?;
    Ok(())
}

#[given("anyhow")]
async fn with_context() -> anyhow::Result<()> {
    std::future::ready("x").await.parse::<u8>().map(drop).context("while counting")
}

#[given("a literal")]
fn literal() -> Result<(), &'static str> {
    Err("a plain reason")
}

#[given("a borrowed {word}")]
fn borrowed(text: &str) -> Result<(), &str> {
    Err(&text[1..])
}

#[given("only Debug")]
fn only_debug() -> Result<(), OnlyDebug> {
    Err(OnlyDebug)
}

#[given("only Display")]
fn only_display() -> Result<(), OnlyDisplay> {
    Err(OnlyDisplay)
}

#[given("neither")]
fn neither() -> Result<(), Neither> {
    Err(Neither)
}

struct Unparsable;

impl FromStr for Unparsable {
    type Err = Neither;

    fn from_str(_: &str) -> Result<Self, Neither> {
        Err(Neither)
    }
}

#[given("unparsable {word}")]
fn unparsable(_: Unparsable) {}

#[test]
fn an_error_is_described_as_well_as_its_type_allows() {
    for (step, expected) in [
        ("an alias parses x", &["invalid digit"][..]),
        ("anyhow", &["while counting", "caused by: invalid digit"]),
        ("a literal", &["a plain reason"]),
        ("a borrowed xyz", &[" yz"]),
        ("only Debug", &["OnlyDebug"]),
        ("only Display", &["only displayed"]),
        ("neither", &["an error of type `odd_usage::returns::Neither`"]),
        ("unparsable x", &[r#"cannot convert "x" to `odd_usage::returns::Unparsable`"#]),
    ] {
        let failure = crosscheck_expect_error!(in self, format!("Given {step}")).to_string();
        assert!(expected.iter().all(|text| failure.contains(text)), "{failure}");
    }
}

#[given("pending")]
fn pending() -> Aliased {
    cwt::pending!()
}

#[given("skipped for {word}")]
fn skipped(reason: &str) {
    cwt::skip!("because of {reason}");
}

#[test]
fn a_step_may_return_an_alias_or_not_return() {
    assert_crosscheck_return!(in self, "* a unit alias\n* an alias parses 1", Status::Passed);
    assert_crosscheck_return!(in self, "* pending", Status::Pending);
    assert_crosscheck_return!(in self, "* skipped for rain", Status::Skipped);
}
