use std::collections::BTreeMap;

use cwt::{DocString, check_eq, crosscheck_expect_error, step};
use serde_json::json;

use crate::assert_says;
use crate::tables::{doc_string, panic_of, table};

#[test]
fn comparing_rows_shows_an_aligned_diff() {
    let expected = table("| name | n |\n| fig | 2 |\n| plum | 3 |\n| fig | 2 |");
    let shuffled = [["plum", "3"], ["fig", "2"], ["fig", "2"]];
    expected.assert_rows([["fig", "2"], ["plum", "3"], ["fig", "2"]]);
    expected.assert_rows_in_any_order(shuffled);
    assert_says!(panic_of(|| expected.assert_rows(shuffled)), "crosscheck.feature:4: the rows differ");
    assert_says!(panic_of(|| expected.assert_raw_in_any_order(shuffled)), "- | name | n |");
    assert_says!(
        panic_of(|| expected.assert_rows_in_any_order([["柿の木", "10"], ["plum", "3"], ["fig", "2"]])),
        "  | name   | n  |\n  | fig    | 2  |\n  | plum   | 3  |\n- | fig    | 2  |\n+ | 柿の木 | 10 |"
    );
    assert_says!(
        panic_of(|| table("| fig | 2 |\n| yam | 3 |").assert_raw_in_any_order([["yam", "4"], ["fig", "5"]])),
        "+ | fig | 5 |\n+ | yam | 4 |"
    );
    table("| 1 |\n| 2 |").assert_raw([[1], [2]]);
}

#[test]
fn comparing_text_shows_white_space() {
    let expected = doc_string("Total:\n\t$2.50");
    expected.assert_text("Total:\n\t$2.50");
    assert_eq!(
        panic_of(|| expected.assert_text("Total: \n\t$2.50")),
        "crosscheck.feature:4: the text differs (- expected, + actual)\n- Total:\n+ Total:·\n  →$2.50"
    );
    assert_says!(panic_of(|| expected.assert_text("Total:\r\n\t$2.50")), "+ Total:\\r\n");
    assert_says!(panic_of(|| expected.assert_text("Total:\n\t$2.50\n")), "only the actual text ends with a line break");
    assert_eq!(panic_of(|| DocString::from("a").assert_text("b")), "the text differs (- expected, + actual)\n- a\n+ b");
}

#[test]
fn in_json_the_order_of_keys_and_the_layout_do_not_count() {
    let expected = doc_string(r#"{ "total": 2.50, "lines": [{"n": 1e1, "name": "\u0074ea"}] }"#);
    expected.assert_json(&json!({ "lines": [{ "name": "tea", "n": 10 }], "total": 2.5 }));
    assert_eq!(
        panic_of(|| expected.assert_json(&json!({ "due": null, "lines": [{ "name": "jam", "n": 10 }], "total": 2.5 }))),
        r#"crosscheck.feature:4: the JSON differs (- expected, + actual)
  {
    "total": 2.50,
    "lines": [
      {
        "n": 1e1,
-       "name": "tea",
+       "name": "jam",
      },
    ],
+   "due": null,
  }
at $.lines[0].name, $.due"#
    );
    assert_says!(panic_of(|| DocString::from("[1, 2]").assert_json(&[2, 1])), "the JSON differs");
}

#[test]
fn json_numbers_are_exact_decimals() {
    DocString::from("[1.0, -0, 0.1, 1200e-2]").assert_json(&(1, 0, 0.1_f32, 12));
    DocString::from("18446744073709551617").assert_json(&18_446_744_073_709_551_617_u128);
    for (expected, actual) in
        [("18446744073709551617", 1_i128 << 64), ("1.00000000000000000001", 1), ("10", 1), ("-1", 1), ("\"1\"", 1)]
    {
        assert_says!(panic_of(|| DocString::from(expected).assert_json(&actual)), format!("- {expected}").as_str());
    }
}

#[test]
fn a_float_that_serde_json_has_parsed_equals_its_own_text() {
    for number in (1..2000).map(|cents| f64::from(cents) / 100.0 * 100.0).chain([1e-300 / 3.0, 1e300 / 7.0]) {
        let text = json!({ "total": number }).to_string();
        DocString::from(&*text).assert_json(&serde_json::from_str::<serde_json::Value>(&text).unwrap());
        DocString::from(&*text).assert_json(&json!({ "total": number }));
    }
    let as_text = serde_json::value::RawValue::from_string("115.0".to_owned()).unwrap();
    assert_says!(panic_of(|| DocString::from("114.99999999999999").assert_json(&as_text)), "the JSON differs");
    assert_says!(panic_of(|| DocString::from("114.99999999999999").assert_json(&115)), "the JSON differs");
    for (expected, actual) in [("115", 1.15 * 100.0), ("0.3", 0.1 + 0.2), ("1.00000000000000000001", 1.0)] {
        assert_says!(panic_of(|| DocString::from(expected).assert_json(&actual)), "the JSON differs");
    }
}

#[test]
fn a_float_that_json_cannot_hold_is_not_null() {
    #[derive(serde::Serialize)]
    enum Reading {
        Pair { values: BTreeMap<u8, (u128, Option<f32>)> },
    }
    assert_says!(panic_of(|| DocString::from("null").assert_json(&f64::NAN)), "not valid JSON: it has the number NaN");
    let expected = DocString::from(r#"[{ "Pair": { "values": { "1": [2, null] } } }]"#);
    let readings = |value| vec![Reading::Pair { values: [(1, (2, value))].into() }];
    expected.assert_json(&readings(None));
    assert_says!(panic_of(|| expected.assert_json(&readings(Some(f32::NEG_INFINITY)))), "it has the number -inf");
}

#[test]
fn json_that_is_invalid_or_has_a_key_twice_never_passes() {
    #[derive(serde::Serialize)]
    struct Twice {
        a: u8,
        #[serde(flatten)]
        more: BTreeMap<char, u8>,
    }
    let error = |expected: &str| panic_of(|| DocString::from(expected).assert_json(&json!({ "a": 1 })));
    assert_says!(error("{\n  a: 1 }"), "the doc string is not valid JSON", "line 2 column 3", "is:\n{\n  \"a\": 1\n}");
    assert_says!(error(r#"{"a": 2, "a": 1}"#), "the key \"a\" is there twice");
    assert_says!(error(&("[".repeat(200) + &"]".repeat(200))), "nested more than 128 deep");
    let expected = DocString::from(r#"{"a": 1}"#);
    let twice = Twice { a: 1, more: [('a', 1)].into() };
    assert_says!(panic_of(|| expected.assert_json(&twice)), "the actual value is not valid JSON: the key \"a\"");
    assert_says!(
        panic_of(|| expected.assert_json(expected.text())),
        "a string with JSON in it; pass it as `&cwt::JsonText"
    );
}

#[derive(Debug, PartialEq)]
struct Invoice {
    customer: &'static str,
    address: &'static str,
    cents: u32,
}

fn invoice(cents: u32) -> Invoice {
    Invoice { customer: "Ada Lovelace", address: "12 St James's Square", cents }
}

const INVOICE_DIFF: &str = r#"the values differ (- left, + right)
  Invoice {
      customer: "Ada Lovelace",
      address: "12 St James's Square",
-     cents: 1250,
+     cents: 1260,
  }"#;

#[step("two checks fail")]
fn two_checks_fail() {
    check_eq!(invoice(1250), invoice(1260));
    check_eq!(*"short", *"values", "for {}", "now");
}

#[test]
fn a_check_shows_long_values_as_a_diff() {
    let failure = crosscheck_expect_error!(in self, "* two checks fail");
    assert_says!(failure, "check failed: invoice(1250) == invoice(1260)", "check failed: for now", "  left: \"short\"");
    for line in INVOICE_DIFF.lines() {
        assert_says!(failure, line);
    }
}
