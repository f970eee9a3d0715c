//! The `{money}` parameter type, which is also a table cell.

use std::str::FromStr;

use cwt::Parameter;

/// An amount in dollars and cents, such as $2.50.
#[derive(Debug, PartialEq, Parameter)]
#[param(cell, regex = r"\$[0-9]+\.[0-9]{2}")]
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
