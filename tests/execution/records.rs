//! Rows as structs and maps.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::net::Ipv4Addr;
use std::str::FromStr;

use cwt::Parameter;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::assert_says;
use crate::tables::table;

#[track_caller]
pub fn read<Row: DeserializeOwned>(rows: &str) -> Vec<Row> {
    table(rows).deserialize().unwrap()
}

#[track_caller]
pub fn error<Row: DeserializeOwned + Debug>(rows: &str) -> String {
    table(rows).deserialize::<Row>().unwrap_err().to_string()
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct One<T> {
    pub value: T,
}

#[track_caller]
fn cell<T: DeserializeOwned>(text: &str) -> T {
    read::<One<T>>(&format!("| value |\n| {text} |")).remove(0).value
}

#[track_caller]
fn cell_error<T: DeserializeOwned + Debug>(text: &str) -> String {
    error::<One<T>>(&format!("| value |\n| {text} |"))
}

#[derive(Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum State {
    Paid,
    PartlyPaid,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Line {
    name: String,
    unit_price: u8,
    state: Option<State>,
}

const LINES: &str = "| Name | Unit Price | STATE |\n| fig | 2 | partly paid |\n| 007 | 30 | |";

#[test]
fn headings_and_variants_match_as_people_write_them() {
    let line = |name: &str, unit_price, state| Line { name: name.into(), unit_price, state };
    assert_eq!(read::<Line>(LINES), [line("fig", 2, Some(State::PartlyPaid)), line("007", 30, None)]);
    assert_eq!(table("| name | 7 |\n| unit-price | 7 |").deserialize_vertical(), Ok(line("7", 7, None)));
}

#[test]
fn an_error_has_its_place_lists_the_names_and_suggests_the_nearest() {
    assert_eq!(
        error::<Line>(&LINES.replace("Price", "Prize")),
        "crosscheck.feature:4: column `Unit Prize`: the record has no field of this name; \
         the fields are `name`, `unit_price`, `state`; did you mean `unit_price`?"
    );
    assert_eq!(
        error::<Line>(&LINES.replace("partly", "party")),
        "crosscheck.feature:5: column `STATE`: unknown variant `party paid`; \
         the variants are `Paid`, `PartlyPaid`; did you mean `PartlyPaid`?"
    );
    assert_says!(error::<Line>(&LINES.replace("30", "300")), ":6: column `Unit Price`: cannot convert \"300\" to `u8`");
    assert_says!(error::<Line>("| name |\n| fig |"), ":4: missing field `unit_price`");
    let vertical = table("| name | fig |\n| unit price | x |").deserialize_vertical::<Line>();
    assert_says!(vertical.unwrap_err(), "crosscheck.feature:5: row `unit price`");
}

#[test]
fn headings_are_checked_when_there_are_no_rows() {
    assert_eq!(read::<Line>("| Name | Unit Price |"), []);
    assert_says!(error::<Line>("| plum | 3 |"), "column `plum`", "the table must start with these names");
    assert_says!(error::<Line>("| name | state |"), "missing field `unit_price`");
    assert_says!(error::<HashMap<State, u8>>("| paid | payed |"), "unknown variant `payed`");
    assert_eq!(read::<One<Ipv4Addr>>("| value |"), []);
}

#[test]
fn an_exact_match_wins_and_a_clash_is_an_error() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Ids {
        id: Option<u8>,
        #[serde(rename = "ID")]
        other: Option<u8>,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    enum Unit {
        #[serde(rename = "mB")]
        Small,
        #[serde(rename = "MB")]
        Large,
    }
    assert_eq!(read::<Ids>("| ID |\n| 1 |"), [Ids { id: None, other: Some(1) }]);
    assert_says!(error::<Ids>("| Id |\n| 1 |"), "`Id` could be any of `id`, `ID`");
    assert_says!(
        error::<One<u8>>("| value | Value |\n| 1 | |"),
        "column `Value`: it means the same as the column `value`"
    );
    assert_eq!(cell::<Unit>("MB"), Unit::Large);
    assert_says!(cell_error::<Unit>("mb"), "`mb` could be any of `mB`, `MB`");
}

#[test]
fn renamed_fields_and_aliases_match_too() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    struct Renamed {
        #[serde(alias = "unit_price", alias = "cost")]
        unit_price: u8,
        #[serde(rename = "VAT %", alias = "tax")]
        vat: String,
    }
    assert_eq!(read::<Renamed>("| Unit Price | vat % |\n| 1 | a |"), [Renamed { unit_price: 1, vat: "a".into() }]);
    assert_eq!(read::<Renamed>("| Cost | Tax |\n| 1 | |"), [Renamed { unit_price: 1, vat: String::new() }]);
    assert_says!(
        error::<Renamed>("| cost | unitPrice | tax |\n| 1 | 2 | a |"),
        "two columns are for the field `unitPrice`"
    );
    assert_says!(error::<Renamed>("| cost | tax |\n| | a |"), "column `cost`: the cell is empty");
}

#[test]
fn an_empty_cell_is_none_or_the_default_or_empty() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Defaults {
        #[serde(default = "five")]
        count: u8,
        #[serde(default = "five")]
        limit: Option<u8>,
        note: String,
        tags: Vec<u8>,
    }
    fn five<T: From<u8>>() -> T {
        5.into()
    }
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(default)]
    struct Currency {
        code: String,
    }
    impl Default for Currency {
        fn default() -> Self {
            Self { code: "EUR".into() }
        }
    }
    let row = |count| Defaults { count, limit: None, note: String::new(), tags: vec![] };
    assert_eq!(
        read::<Defaults>("| count | limit | note | tags |\n| | | | |\n| 1 | | | |\n| | | | |"),
        [5, 1, 5].map(row)
    );
    assert_eq!(read::<Currency>("| code |\n| |"), [Currency::default()]);
    assert_says!(
        cell_error::<u8>(""),
        ":5: column `value`: the cell is empty, but must be a `u8`",
        "`#[serde(default)]`"
    );
    assert_says!(cell_error::<State>(""), "the cell is empty, but must be one of `Paid`, `PartlyPaid`");
}

#[test]
fn a_cell_may_be_a_list_or_a_boolean() {
    assert_eq!(cell::<Vec<bool>>("Yes, TRUE,y, on, 1"), [true; 5]);
    assert_eq!(cell::<[bool; 5]>("no, False, N, OFF, 0"), [false; 5]);
    assert_eq!(cell::<Option<Vec<State>>>("paid, Partly-Paid"), Some(vec![State::Paid, State::PartlyPaid]));
    assert_eq!(cell::<(String, Option<u8>)>("a b,"), ("a b".into(), None));
    assert_eq!(cell::<String>("a, b"), "a, b");
    assert_says!(cell_error::<bool>("maybe"), "cannot convert \"maybe\" to `bool`: write true or false, yes or no");
    assert_says!(cell_error::<Vec<u8>>("1, x"), "cannot convert \"x\" to `u8`");
    assert_says!(cell_error::<(u8, u8)>("1, 2, 3"), "more items than the field holds");
    assert_says!(cell_error::<(u8, u8)>("1"), "a tuple of size 2");
    assert_says!(cell_error::<Vec<Vec<u8>>>("1, 2"), "a list of lists");
}

#[derive(Debug, PartialEq, Parameter)]
#[param(cell, regex = "[0-9]+p")]
pub struct Pence(pub u32);

/// It counts on the regex, as a parameter type may.
impl FromStr for Pence {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text[..text.len() - 1].parse().map(Self)
    }
}

#[derive(Debug, PartialEq, Parameter)]
#[param(cell)]
pub enum Cabin {
    PremiumEconomy,
    #[param(name = "1st")]
    First,
}

#[test]
fn a_parameter_type_reads_as_in_step_text() {
    assert_eq!(cell::<Vec<Pence>>("5p, 20p"), [Pence(5), Pence(20)]);
    assert_eq!(cell::<Vec<Cabin>>("1ST, premium_economy"), [Cabin::First, Cabin::PremiumEconomy]);
    assert_says!(cell_error::<Pence>("50"), "column `value`: \"50\" is not a {pence}, which matches `[0-9]+p`");
    assert_says!(cell_error::<Pence>("99999999999p"), "Pence`: number too large");
    assert_says!(cell_error::<Cabin>("first"), "the variants are `premium economy`, `1st`");
}

#[test]
fn a_parameter_type_may_keep_a_deserialize_of_its_own() {
    #[derive(Debug, PartialEq, Parameter, Deserialize)]
    enum Deck {
        #[param(name = "top")]
        Upper,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Seat {
        #[serde(deserialize_with = "cwt::from_cell")]
        deck: Deck,
    }
    assert_eq!(cell::<Deck>("upper"), Deck::Upper);
    assert_says!(cell_error::<Deck>("top"), "`Deck` was read with its `Deserialize`", "`#[param(cell)]`");
    assert_says!(cell_error::<Seat>("top"), "a cell cannot hold struct Seat", "cwt::from_cell");
    assert_eq!(read::<Seat>("| deck |\n| top |"), [Seat { deck: Deck::Upper }]);
}

#[test]
fn newtypes_and_functions_read_what_they_ask_for() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Wrapped<T>(T);
    #[derive(Debug, PartialEq, Deserialize)]
    struct Custom {
        #[serde(deserialize_with = "lenient")]
        any: Value,
        #[serde(deserialize_with = "unwrapping")]
        address: Ipv4Addr,
        comment: IgnoredAny,
    }
    fn lenient<'de, D: Deserializer<'de>>(cell: D) -> Result<Value, D::Error> {
        Ok(Value::deserialize(cell).unwrap_or_default())
    }
    fn unwrapping<'de, D: Deserializer<'de>>(cell: D) -> Result<Ipv4Addr, D::Error> {
        Ok(String::deserialize(cell)?.parse().unwrap())
    }
    assert_eq!(read::<Wrapped<One<Wrapped<u8>>>>("| Value |\n| 7 |"), [Wrapped(One { value: Wrapped(7) })]);
    assert_eq!(
        read::<Custom>("| any | address | comment |\n| 007 | 127.0.0.1 | why |"),
        [Custom { any: json!("007"), address: Ipv4Addr::LOCALHOST, comment: IgnoredAny }]
    );
    assert_eq!(read::<Custom>("| any | address | comment |"), []);
}

#[test]
fn a_map_keeps_its_headings_and_every_cell() {
    assert_eq!(read::<Value>("| Unit Price | b |\n| 007 | |"), [json!({ "Unit Price": "007", "b": "" })]);
    assert_eq!(read::<BTreeMap<u8, Option<u8>>>("| 1 | 2 |\n| 3 | |"), [[(1, Some(3)), (2, None)].into()]);
    assert_eq!(read::<HashMap<State, u8>>("| partly paid |\n| 3 |"), [[(State::PartlyPaid, 3)].into()]);
    assert_says!(error::<HashMap<u8, u8>>("| 1 | 01 |\n| 3 | 4 |"), "column `01`: it means the same as the column `1`");
    assert_says!(error::<HashMap<State, u8>>("| paid | Paid |\n| 3 | 4 |"), "it means the same");
}

#[test]
fn a_row_that_is_no_record_is_refused() {
    assert_says!(error::<(u8, u8)>("| a | b |\n| 1 | 2 |"), "a row cannot be read as a tuple of size 2; use a struct");
    assert_says!(error::<State>("| Paid | b |\n| | 2 |"), "a row cannot be read as enum State");
    assert_says!(error::<IgnoredAny>("| a |\n| 1 |"), "column `a`");
}
