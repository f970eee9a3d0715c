//! `assert_records`, and headings that name a nested field.

use std::collections::BTreeMap;

use cwt::{Table, Vars};
use serde::{Deserialize, Serialize};

use crate::assert_says;
use crate::tables::panic_of;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Order {
    order_no: u32,
    note: String,
    total: f64,
    paid: bool,
    state: State,
    tags: Vec<State>,
    address: Option<Address>,
    #[serde(skip_serializing_if = "Option::is_none")]
    voucher: Option<String>,
    labels: BTreeMap<String, String>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
enum State {
    #[default]
    PartlyPaid,
    Sent,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Address {
    city: String,
    #[serde(default)]
    house_no: u8,
    floor: Option<u8>,
}

/// Rows are parted by `;`, and cells by `|`.
fn table(rows: &str) -> Table {
    Table::from_rows(rows.split(';').map(|row| row.split('|')))
}

fn order() -> Order {
    let address = Some(Address { city: "Oslo".to_owned(), ..Address::default() });
    let tags = vec![State::Sent, State::PartlyPaid];
    Order { order_no: 7, note: "PartlyPaid".to_owned(), total: 2.5, paid: true, tags, address, ..Order::default() }
}

#[test]
fn a_cell_may_spell_its_value_in_any_way_that_it_could_be_read() {
    for (heading, same, other) in [
        ("Order No.", "07", "8"),
        ("Total", "2.50", "2.51"),
        ("Total", "25e-1", "2.5 kg"),
        ("Paid", "Yes", "no"),
        ("State", "partly paid", "sent"),
        ("Tags", "sent,partly paid", "sent"),
        ("Note", "PartlyPaid", "partly paid"),
        ("Address.City", "Oslo", "oslo"),
        ("address.floor", "", "0"),
        ("voucher", "", "x"),
    ] {
        table(&format!("{heading};{same}")).assert_records([order()]);
        table(&format!("{heading};{same}")).assert_records_in_any_order([order()]);
        assert_says!(panic_of(|| table(&format!("{heading};{other}")).assert_records([order()])), "the rows differ");
    }
}

#[test]
fn a_heading_that_no_record_has_fails_even_above_empty_cells() {
    assert_says!(panic_of(|| table("Totl;").assert_records([order()])), "`Totl`", "did you mean `total`?");
    assert_says!(panic_of(|| table("address.town;").assert_records([order()])), "`city`");
    assert_says!(panic_of(|| table("address.town;;").assert_records([Order::default(), order()])), "`city`");
    assert_says!(panic_of(|| table("total.cents;").assert_records([order()])), "has no fields");
    assert_says!(panic_of(|| table("a;1").assert_records([[1]])), "pass structs or maps");
    assert_says!(panic_of(|| table("total;").assert_records([Order { total: f64::NAN, ..order() }])), "NaN");
}

#[test]
fn columns_go_by_their_headings_and_only_rows_that_differ_are_shown() {
    let orders = || [order(), Order { order_no: 8, ..Order::default() }];
    let mut vars = Vars::default();
    table("address.city|Order No.;|8;Oslo|${n:int}").matching(&mut vars).assert_records_in_any_order(orders());
    assert_eq!(vars.get("n"), Some("7"));
    let message = panic_of(|| table("Paid|Total;Yes|2.50;No|1").assert_records(orders()));
    assert_says!(message, "\n  | Yes  | 2.50  |\n- | No   | 1     |\n+ | No   | 0.0   |");
    table("Paid|Yes;Order No.|7").transpose().assert_records([order()]);
}

#[test]
fn a_list_does_not_pass_for_another() {
    let record = |tags: &[&str]| [BTreeMap::from([("tags", tags.iter().map(ToString::to_string).collect::<Vec<_>>())])];
    table("tags;a, b").assert_records(record(&["a", "b"]));
    panic_of(|| table("tags;a, b").assert_records(record(&["a, b"])));
    panic_of(|| table("tags;").assert_records(record(&[""])));
}

#[test]
fn nested_fields_are_read_by_the_same_headings() {
    let written = table("Address.City|Order No.|address.House No.|labels.a.b|address.floor;Oslo|7|3|x|;|8|||;|9||y|2");
    let orders: Vec<Order> = written.deserialize().unwrap();
    assert_eq!(orders[0].address, Some(Address { city: "Oslo".to_owned(), house_no: 3, floor: None }));
    assert_eq!((orders[0].order_no, &*orders[0].labels["a.b"]), (7, "x"));
    assert_eq!(orders[1].address, None);
    assert_eq!(orders[2].address, Some(Address { floor: Some(2), ..Address::default() }));

    let error = |rows| table(rows).deserialize::<Order>().unwrap_err();
    assert_says!(error("address.cty;Oslo"), "`address.cty`", "did you mean `city`?");
    assert_says!(error("address.city|address.floor;Oslo|x"), "row 2", "`address.floor`", "u8");
    assert_says!(error("address.floor;1"), "missing field `city`");
    assert_says!(error("address.city|Address.City;a|b"), "means the same");
    assert_says!(error("total.cents;1"), "has no fields of its own");
}
