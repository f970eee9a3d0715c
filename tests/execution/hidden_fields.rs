//! Rows as records whose fields serde hides: `flatten`, `tag` and `untagged`.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::assert_says;
use crate::records::{Cabin, One, Pence, State, error, read};
use crate::tables::table;

#[derive(Debug, PartialEq, Deserialize)]
struct Flat<T> {
    item_name: String,
    #[serde(flatten)]
    more: T,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Both<A, B> {
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

#[track_caller]
fn more<T: DeserializeOwned>(rows: &str) -> Vec<T> {
    read::<Flat<T>>(rows).into_iter().map(|row| row.more).collect()
}

#[track_caller]
fn cell<T: DeserializeOwned>(text: &str) -> T {
    more::<One<T>>(&format!("| Value | Item Name |\n| {text} | a |")).remove(0).value
}

#[track_caller]
fn cell_error<T: DeserializeOwned + Debug>(text: &str) -> String {
    error::<Flat<One<T>>>(&format!("| Value | Item Name |\n| {text} | a |"))
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extras {
    post_code: Option<String>,
    #[serde(default, alias = "qty")]
    count: u8,
}

#[test]
fn a_flattened_field_gets_the_kind_of_value_that_it_wants() {
    assert_eq!((cell::<String>("007"), cell::<u8>("007"), cell::<char>("7")), ("007".into(), 7, '7'));
    assert_eq!((cell::<i8>("-7"), cell::<f32>("2.50"), cell::<Option<f64>>("2")), (-7, 2.5, Some(2.0)));
    assert_eq!((cell::<bool>("Yes"), cell::<bool>("0"), cell::<String>("Yes")), (true, false, "Yes".into()));
    assert_eq!((cell::<Vec<u8>>("1, 2"), cell::<Vec<String>>("01, no")), (vec![1, 2], vec!["01".into(), "no".into()]));
    assert_eq!(cell::<Vec<State>>("paid, partly paid"), [State::Paid, State::PartlyPaid]);
    assert_eq!((cell::<Pence>("5p"), cell::<Cabin>("1ST"), cell::<Value>("5")), (Pence(5), Cabin::First, json!("5")));
    assert_eq!((cell::<Option<u8>>(""), cell::<String>(""), cell::<Vec<u8>>("")), (None, String::new(), vec![]));
}

#[test]
fn a_flattened_field_s_error_has_its_place() {
    assert_eq!(cell_error::<u8>("300"), "crosscheck.feature:5: column `Value`: cannot convert \"300\" to u8");
    assert_says!(cell_error::<u8>(""), ":5: column `Value`: the cell is empty");
    assert_says!(cell_error::<State>("payd"), ":5: column `Value`: unknown variant `payd`", "did you mean `Paid`?");
    assert_says!(cell_error::<State>("0"), "unknown variant `0`");
    assert_says!(cell_error::<Pence>("5"), ":5: column `Value`: \"5\" is not a {pence}");
    assert_says!(cell_error::<f32>("1e300"), "the number is too large");
    assert_says!(cell_error::<u128>("1"), "column `Value`: u128 is not supported");
    assert_says!(cell_error::<(u8, u8)>("1, 2, 3"), "column `Value`: cannot convert");
    assert_says!(cell_error::<One<u8>>("1"), "a cell cannot hold struct One");
}

#[test]
fn several_flattened_structs_share_a_row() {
    let rows = "| Post Code | QTY | value | item name |\n| 007 | 007 | 1 | a |\n| | | 2 | b |";
    let row = |value, second| Both { first: One { value }, second };
    let extras = Extras { post_code: Some("007".into()), count: 7 };
    assert_eq!(more::<Both<One<u8>, Extras>>(rows), [row(1, extras), row(2, Extras::default())]);
    let vertical = table("| Item Name | a |\n| Count | 2 |").deserialize_vertical::<Flat<Extras>>();
    assert_eq!(vertical.unwrap().more.count, 2);
}

#[test]
fn headings_are_checked_under_flatten() {
    for row in ["", "| a | 1 |", "| a | |"] {
        let error = |header| error::<Flat<Extras>>(&format!("{header}\n{row}"));
        assert_says!(error("| Item Name | Cuont |"), ":4: column `Cuont`: the record has no field", "mean `count`?");
        assert_says!(error("| Item Name | colour |"), ":4: column `colour`: the record has no field");
        assert_says!(error("| Item Nmae | count |"), ":4: column `Item Nmae`", "did you mean `item_name`?");
        assert_says!(error("| post code | count |"), ":4: missing field `item_name`");
        assert_says!(error("| Item Name | item_name |"), "it means the same as the column");
    }
    assert_says!(error::<Flat<Extras>>("| item name | count | qty |\n| a | 1 | 2 |"), "two columns are for the field");
    assert_eq!(more::<Both<One<Cabin>, Extras>>("| Item Name | Value | Post Code | Count |"), []);
    assert_eq!(more::<One<Pence>>("| Item Name | Value |"), []);
    assert_says!(error::<Both<One<Pence>, Extras>>("| value | count |"), "`count`: this heading cannot be checked");
}

#[test]
fn deny_unknown_fields_changes_nothing() {
    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Strict {
        #[serde(flatten)]
        extras: Extras,
    }
    assert_eq!(read::<Strict>("| Count |\n| 2 |")[0].extras.count, 2);
    assert_says!(error::<Strict>("| cont |\n| 2 |"), "did you mean `count`?");
}

#[test]
fn a_flattened_map_takes_only_what_no_field_does() {
    type Rest = BTreeMap<String, String>;
    let rows = "| Item Name | Post Code | Shoe Size | note |\n| a | 007 | 09 | |";
    let extras = Extras { post_code: Some("007".into()), count: 0 };
    let rest = Rest::from([("Shoe Size".into(), "09".into()), ("note".into(), String::new())]);
    assert_eq!(more::<Both<Extras, Rest>>(rows), [Both { first: extras, second: rest }]);
    assert_eq!(more::<Both<Rest, Extras>>(rows)[0].second.post_code.as_deref(), Some("007"));
    assert_eq!(more::<BTreeMap<String, u8>>("| item name | May |\n| a | 09 |"), [[("May".into(), 9)].into()]);
    assert_says!(error::<Both<Extras, Rest>>("| Count |\n| x |"), "column `Count`: cannot convert \"x\" to u8");
}

#[test]
fn a_record_is_validated_only_when_it_is_whole() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(try_from = "Flat<Extras>")]
    struct Parcel(u8);
    impl TryFrom<Flat<Extras>> for Parcel {
        type Error = &'static str;

        fn try_from(Flat { more, .. }: Flat<Extras>) -> Result<Self, Self::Error> {
            more.post_code.filter(|_| more.count > 0).map(|_| Self(more.count)).ok_or("it cannot be sent")
        }
    }
    assert_eq!(read::<Parcel>("| item name | count | post code |\n| a | 2 | 007 |"), [Parcel(2)]);
    assert_says!(error::<Parcel>("| item name | count | post code |\n| a | 0 | 007 |"), ":5: it cannot be sent");
    assert_eq!(read::<Parcel>("| item name | count |"), []);
    assert_says!(error::<Parcel>("| item name | count | post cod |\n| a | 1 | 007 |"), "column `post cod`");
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "kind")]
enum Payment {
    Cash,
    CreditCard { number: String, fee: Option<u8> },
    Voucher { number: u8 },
}

#[test]
fn each_row_may_name_its_variant() {
    let rows =
        "| Number | Kind | Fee | item name |\n| | cash | | a |\n| 007 | credit card | 2 | b |\n| 007 | voucher | | c |";
    let card = Payment::CreditCard { number: "007".into(), fee: Some(2) };
    assert_eq!(more::<Payment>(rows), [Payment::Cash, card, Payment::Voucher { number: 7 }]);
    assert_eq!(read::<Payment>("| Kind | number |\n| VOUCHER | 1 |"), [Payment::Voucher { number: 1 }]);
    assert_says!(error::<Payment>("| kind | number |\n| voucher | 1 |\n| cash | 2 |"), ":6: column `number`");
    assert_says!(error::<Payment>("| kind |\n| 0 |"), ":5: column `kind`: unknown variant `0`");
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Limit {
    Number(u8),
    Word(String),
}

#[test]
fn an_untagged_cell_is_a_number_where_that_loses_nothing() {
    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    enum Switch {
        On(#[expect(dead_code)] bool),
    }
    let limits = vec![Limit::Number(5), Limit::Word("all".into()), Limit::Word("300".into())];
    let rows = read::<One<Limit>>("| value |\n| 5 |\n| all |\n| 300 |");
    assert_eq!(rows.into_iter().map(|row| row.value).collect::<Vec<_>>(), limits);
    assert_eq!(read::<One<Vec<Limit>>>("| value |\n| 5, all |")[0].value, limits[..2]);
    assert_eq!(cell::<Vec<Limit>>("5, all"), limits[..2]);
    assert_says!(cell_error::<Vec<Limit>>("5, 300"), "all would become text");
    assert_says!(error::<One<Limit>>("| value |\n| 007 |"), ":5: column `value`", "\"007\" both as text and as 7");
    assert_says!(cell_error::<Limit>("007"), "both as text and as 7");
    assert_says!(cell_error::<Switch>("x"), ":5: column `Value`: data did not match any variant");
}

#[test]
fn what_serde_would_drop_or_misread_is_refused() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum Either {
        One(One<String>),
    }
    #[derive(Debug, PartialEq, Deserialize)]
    enum Open {
        PartlyPaid,
        #[serde(other)]
        Other,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(tag = "kind")]
    enum OpenTag {
        PartlyPaid,
        #[serde(other)]
        Other,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Lenient(#[serde(deserialize_with = "or_zero")] u8);
    fn or_zero<'de, D: Deserializer<'de>>(cell: D) -> Result<u8, D::Error> {
        Ok(u8::deserialize(cell).unwrap_or(0))
    }
    let rows = "| item name | value |\n| a | 1 |";
    assert_says!(error::<Either>(rows), "a row cannot hold an untagged enum");
    assert_says!(error::<Flat<Either>>(rows), "a row cannot hold an untagged enum");
    assert_says!(error::<Flat<Option<One<u8>>>>(rows), "column `value`", "a flattened `Option`");
    assert_says!(error::<Both<Option<One<u8>>, BTreeMap<String, String>>>(rows), "a flattened `Option`");
    assert_says!(cell_error::<Lenient>("1"), "serde does not show whether this field takes the cell");
    assert_says!(cell_error::<Open>("partly paid"), "`#[serde(other)]`");
    assert_says!(error::<OpenTag>("| kind |\n| partly paid |"), "`#[serde(other)]`");
    assert_eq!(read::<One<Vec<Open>>>("| value |\n| partly paid, x |")[0].value, [Open::PartlyPaid, Open::Other]);
}
