//! `matching` and `Vars`.

use cwt::{DocString, JsonText, Table, Vars};

use crate::assert_says;
use crate::tables::panic_of;

const UUID: &str = "3f2b8c1e-9d4a-4c6b-8e2f-1a2b3c4d5e6f";

#[derive(cwt::Parameter)]
enum Berth {
    Upper,
    Lower,
}

fn vars(pairs: &[(&str, &str)]) -> Vars {
    let mut vars = Vars::default();
    pairs.iter().for_each(|(name, value)| vars.set(name, value));
    vars
}

fn known() -> Vars {
    vars(&[("n", "7"), ("odd", "${_} \"x\""), ("long", "a\nb")])
}

/// The variables after a comparison that holds, or else its message.
fn outcome(compare: impl FnOnce(&mut Vars)) -> Result<Vars, String> {
    let mut vars = known();
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| compare(&mut vars))) {
        Ok(()) => Ok(vars),
        Err(payload) => {
            assert_eq!(vars, known(), "a comparison that fails stores nothing");
            Err(*payload.downcast().unwrap())
        }
    }
}

fn text(expected: &str, actual: &str) -> Result<Vars, String> {
    outcome(|vars| DocString::from(expected).matching(vars).assert_text(actual))
}

fn json(expected: &str, actual: &str) -> Result<Vars, String> {
    outcome(|vars| DocString::from(expected).matching(vars).assert_json(&JsonText(actual)))
}

/// Rows are parted by `;`, and cells by `,`.
fn cells(rows: &str) -> impl Iterator<Item = impl Iterator<Item = &str>> {
    rows.split_terminator(';').map(|row| row.split(','))
}

fn in_any_order(expected: &str, actual: &str) -> Result<Vars, String> {
    outcome(|vars| Table::from_rows(cells(expected)).matching(vars).assert_raw_in_any_order(cells(actual)))
}

/// The lines of a diff that only one side has.
fn changes(message: &str) -> Vec<&str> {
    message.lines().filter(|line| line.starts_with(['-', '+'])).collect()
}

#[test]
fn each_pattern_takes_what_it_says_and_no_more() {
    for (expected, fits, misfits) in [
        ("${n}", "7", "8"),
        ("${odd}", "${_} \"x\"", "a \"x\""),
        ("<${long}>", "<a\nb>", "<a>"),
        ("${_:int} items", "-12 items", "1.5 items"),
        ("${_:float}", "1.5e-7", "e"),
        ("${_:uuid}", UUID, &UUID[1..]),
        ("${_:date}", "2024-02-29", "2024-13-01"),
        ("${_:timestamp}", "2024-02-29T23:59:01.5+01:00", "2024-02-29"),
        ("${_:berth}", "upper", "middle"),
        ("a${_}b${_}b", "abb", "ab"),
        ("a ${_}", "a b c", "a b\nc"),
        ("${...}\nb\n${...}\nb", "b\nb", "b"),
        ("a\n${...}\nb\nc\n${...}", "a\nb\nb\nc", "a\nb\nb\nd\nc"),
        ("$${n} $$${n} $$$${", "${n} $7 $${", "7 $7 $${"),
        ("${id:int}-${id}", "3-3", "3-4"),
        ("${id}\n${id:int}\n${id:int}", "3\n3\n3", "3\n3\n4"),
    ] {
        text(expected, fits).unwrap();
        assert_says!(text(expected, misfits).expect_err(expected), "the text differs");
    }
}

#[test]
fn without_matching_a_pattern_is_text() {
    DocString::from("${_}\n${...}").assert_text("${_}\n${...}");
    assert_says!(panic_of(|| DocString::from("${_}").assert_text("a")), "differs");
    assert_says!(panic_of(|| DocString::from(r#"["${...}"]"#).assert_json_includes(&[1])), "differs");
    assert_says!(panic_of(|| Table::from_rows([["${...}"]]).assert_raw([["a"]])), "differ");
}

#[test]
fn captures_are_stored_and_replace_older_values() {
    let found = text("${n:int} ${name:string} ${rest:}", r#"12 "A \"B\"" and so on"#).unwrap();
    assert_eq!(found.expand("${n}/${name}/${rest}"), r#"12/A "B"/and so on"#);
}

#[test]
fn a_mistake_in_a_pattern_never_matches() {
    assert_says!(text("${m}", "${m}").unwrap_err(), "`${m}` is not set", "`n`");
    assert_says!(text("a\n${...}\n${m}", "b").unwrap_err(), "`${m}` is not set");
    assert_says!(text("${_:uiud}", UUID).unwrap_err(), "did you mean `uuid`?");
    assert_says!(text("${a b}", "").unwrap_err(), "`${a b}` is no pattern");
    assert_says!(text("${n", "").unwrap_err(), "`${n` is no pattern");
    assert_says!(text("a ${...}", "a b").unwrap_err(), "must be a whole line");
    assert_says!(json(r#"{"${_}": 1}"#, r#"{"a": 1}"#).unwrap_err(), "has a wildcard");
    assert_says!(panic_of(|| _ = known().expand("${_:int}")), "has no value");
}

#[test]
fn a_diff_has_only_what_really_differs() {
    let expected = "Order ${id:int} at ${_} costs 12\n${...}\n}\nend ${id}\n${...}\nof ${n}";
    let message = text(expected, "Order 31 at Mon 3 Jan costs 13\n}\nx\n}\nend 31\nof 7").unwrap_err();
    assert_eq!(changes(&message), ["- Order ${id:int} at ${_} costs 12", "+ Order ${id:int} at ${_} costs 13"]);
    let message = text("${...}\ntotal: 12\n${...}", "a\ntotal: 13\nb").unwrap_err();
    assert_eq!(changes(&message), ["- total: 12", "+ total: 13"]);
    assert_eq!(changes(&text("${long}\n1", "a\nb\n2").unwrap_err()), ["- 1", "+ 2"]);
    assert_eq!(changes(&text("No. ${id:int}", "No. A-17").unwrap_err())[1], "+ No. A-17");
    let by_chance = "7 seats for $30.38 by 2024-05-30";
    assert_eq!(
        changes(&text("${id:int} ${n}", &format!("30 7\n{by_chance}")).unwrap_err()),
        [format!("+ {by_chance}")]
    );
    assert_eq!(changes(&text("v${_}", "w1").unwrap_err()), ["- v${_}", "+ w1"]);
}

#[test]
fn in_json_quotes_mean_a_string_and_no_quotes_a_whole_value() {
    for (expected, fits, misfits) in [
        ("${_:int}", "7", r#""7""#),
        (r#""${_:int}""#, r#""7""#, "7"),
        ("[${_}]", r#"[{"a": null}]"#, "[]"),
        ("${_:string}", r#""a \" b""#, "null"),
        ("${_:word}", "true", "null"),
        ("${n}", "7.0", r#""7""#),
        (r#""\"${odd}""#, r#""\"${_} \"x\"""#, r#""\"a \"x\"""#),
        ("[1, ${...}, 3]", "[1, 2, 2, 3]", "[1, 3, 2]"),
        (r#"["${...}", {"a": 1}, "${...}"]"#, r#"[0, {"a": 1.0}]"#, r#"[{"a": 1, "b": 2}]"#),
        (r#"{"${n}": ${_}}"#, r#"{"7": 1}"#, r#"{"8": 1}"#),
        (r#"{"url": "/o/${id}", "id": ${id:int}}"#, r#"{"id": 5, "url": "/o/5"}"#, r#"{"id": 5, "url": "/o/6"}"#),
    ] {
        json(expected, fits).unwrap();
        assert_says!(json(expected, misfits).expect_err(expected), "the JSON differs");
    }
    assert_says!(json(r#"["${_:int}"]"#, "[7]").unwrap_err(), "leave the quotes out");
    assert_says!(json("[${_:date}]", r#"["2024-01-01"]"#).unwrap_err(), "put the pattern in quotes");
}

#[test]
fn a_diff_of_json_names_the_paths() {
    let expected = r#"{"id": ${_:int}, "items": [{"at": "${_:date}", "price": 2}], "a b": 1}"#;
    let message = json(expected, r#"{"id": 9, "items": [{"price": 3, "at": "2024-01-01"}], "new": 1}"#).unwrap_err();
    assert!(message.ends_with(r#"at $.items[0].price, $["a b"], $.new"#), "{message}");
    assert_eq!(changes(&message).len(), 4, "{message}");
    assert_says!(message, r#""id": ${_:int},"#);
}

#[test]
fn json_text_loses_no_digit_and_no_key() {
    assert_says!(json("0.1", "0.10000000000000000001").unwrap_err(), "differs");
    assert_says!(json(r#"{"a": 2}"#, r#"{"a": 1, "a": 2}"#).unwrap_err(), "twice");
    assert_says!(json("{}", "<html>").unwrap_err(), "not valid JSON", "<html>");
}

#[test]
fn included_objects_may_have_more_keys_and_arrays_no_more_items() {
    let expected = DocString::from(r#"{"a": {"b": null}, "c": [{"d": 1}]}"#);
    expected.assert_json_includes(&JsonText(r#"{"z": 0, "a": {"b": null, "y": 0}, "c": [{"d": 1, "x": 0}]}"#));
    let missing = panic_of(|| expected.assert_json_includes(&JsonText(r#"{"z": 0, "a": {}, "c": [{"d": 1}]}"#)));
    assert!(missing.ends_with("at $.a.b") && !missing.contains("\"z\""), "{missing}");
    let longer = JsonText(r#"{"a": {"b": null}, "c": [{"d": 1}, {"d": 2}]}"#);
    assert_says!(panic_of(|| expected.assert_json_includes(&longer)), "at $.c");
}

#[test]
fn a_text_may_include_a_pattern_anywhere() {
    let mut vars = known();
    DocString::from("id ${id:int}\nand").matching(&mut vars).assert_text_includes("x\nthe id 120\nand more\ny");
    assert_eq!(vars.get("id"), Some("120"));
    DocString::from("at ${url:}").matching(&mut vars).assert_text_includes("up at http://a b\nc");
    assert_eq!(vars.get("url"), Some("http://a b"));
    assert_says!(panic_of(|| DocString::from("").assert_text_includes("a")), "would check nothing");
    assert!(!DocString::from("id ${_:int}.").matching(&mut vars).is_in("id 1x."));
    assert_says!(panic_of(|| DocString::from("b").assert_text_includes("a")), "does not contain \"b\"");
}

#[test]
fn in_any_order_a_wildcard_leaves_the_row_that_another_needs() {
    in_any_order("${_},${_};${_:int},${_};1,${_};", "1,a;2,b;x,c;").unwrap();
    in_any_order("b,${_};${...},;a,1;", "a,1;c,3;b,2;").unwrap();
    assert_eq!(in_any_order("${x:int},b;${y:int},a;", "1,a;2,b;").unwrap().expand("${x}${y}"), "21");
    in_any_order("${_};${_};", "a;").unwrap_err();
    in_any_order("a;a;${...};", "a;b;").unwrap_err();
    let message = in_any_order("${_:int},b,5;${_:int},a,6;", "1,a,6;2,b,4;").unwrap_err();
    assert_eq!(changes(&message), ["- | ${_:int} | b | 5 |", "+ | ${_:int} | b | 4 |"]);
}

/// A matcher that backtracks would not end.
#[test]
fn many_wildcards_take_no_search() {
    text(&format!("{}b${{_}}", "${_}a${_:word}".repeat(30)), &"a".repeat(5000)).unwrap_err();
    text(&format!("{}b", "${...}\na\n".repeat(30)), &"a\n".repeat(5000)).unwrap_err();
}

#[test]
fn a_value_is_escaped_for_json_and_stays_text() {
    let vars = vars(&[("n", "7"), ("evil", "1, \"admin\": ${n}\n")]);
    let expanded = vars.expand_json(r#"{"a\"": ${n}, "b": "${n}", "c": ${evil}, "d": "<${evil}>"}"#);
    let evil = vars.get("evil").unwrap();
    let wanted = serde_json::json!({ "a\"": 7, "b": "7", "c": evil, "d": format!("<{evil}>") });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&expanded).unwrap(), wanted);
}
