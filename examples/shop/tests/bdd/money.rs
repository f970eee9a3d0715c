//! The `{money}` parameter type, which is also a table cell.

use std::fmt;
use std::str::FromStr;

use cwt::Parameter;
use serde::Deserialize;

/// An amount in dollars and cents, such as $2.50.
#[derive(Debug, PartialEq, Parameter, Deserialize)]
#[param(regex = r"\$[0-9]+\.[0-9]{2}")]
#[serde(try_from = "String")]
pub struct Money {
    pub cents: u32,
}

impl FromStr for Money {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.strip_prefix('$').and_then(|amount| amount.split_once('.'));
        parts
            .filter(|(_, cents)| cents.len() == 2)
            .and_then(|(dollars, cents)| format!("{dollars}{cents}").parse().ok())
            .map(|cents| Self { cents })
            .ok_or("expected an amount such as $2.50")
    }
}

impl TryFrom<String> for Money {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${}.{:02}", self.cents / 100, self.cents % 100)
    }
}
