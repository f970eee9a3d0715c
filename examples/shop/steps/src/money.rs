//! The `{money}` parameter type, which is also a table cell.

use std::fmt;
use std::str::FromStr;

use bdd::Parameter;
use serde::{Serialize, Serializer};

/// An amount in dollars and cents, such as $2.50.
#[derive(Debug, Clone, Copy, PartialEq, Parameter)]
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

/// `--update` writes this into a step.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shop::format_money(self.cents))
    }
}

/// `assert_records` compares this with a cell.
impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
