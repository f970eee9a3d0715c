//! `#[derive(Parameter)]` and `parameter!`.

use std::net::Ipv4Addr;
use std::num::ParseIntError;
use std::str::FromStr;

use cwt::{Parameter, given, parameter};

use crate::{Seen, assert_seen};

#[derive(Debug, Parameter)]
enum Colour {
    Dark,
    DarkRed = 7,
    #[param(name = "b/w")]
    Monochrome,
}

#[expect(non_camel_case_types)]
#[derive(Debug, Parameter)]
enum r#loop {
    r#for,
    r#while,
}

#[derive(Parameter)]
#[param(name = "size", regex = r"^(\d+)x(?<height>\d+)$")]
#[param(description = "A width and a height", cell)]
struct Area(u32);

impl FromStr for Area {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split('x').map(str::parse::<u32>).product::<Result<_, _>>().map(Self)
    }
}

parameter!(Ipv4Addr, name = "ip", regex = r"\d+(\.\d+){3}");

#[given("paint it {colour}")]
fn paint(seen: &mut Seen, colour: Colour) {
    seen.note(colour);
}

#[given("a {loop} loop")]
fn repeat(seen: &mut Seen, kind: r#loop) {
    seen.note(kind);
}

#[given("{size} and {size} at {ip} port {int}")]
fn areas(seen: &mut Seen, Area(first): Area, second: &str, address: Ipv4Addr, port: u16) {
    seen.note((first, second, address, port));
}

#[test]
fn a_plain_enum_needs_no_regex() {
    assert_seen!("* paint it dark\n* paint it Dark Red\n* paint it b/w", ["Dark", "DarkRed", "Monochrome"]);
    cwt::assert_crosscheck_return!(in self, "* paint it blue", cwt::Status::Undefined);
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    assert_seen!("* a for loop\n* a while loop", ["for", "while"]);
}

#[test]
fn inner_groups_shift_no_argument() {
    assert_seen!("* 2x3 and 4x5 at 127.0.0.1 port 80", [r#"(6, "4x5", 127.0.0.1, 80)"#]);
}
