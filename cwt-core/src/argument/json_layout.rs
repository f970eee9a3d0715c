//! Writes a JSON value in the layout of an older text, so that an update changes only what differs.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::json::{Json, Members};

/// `new` as JSON text. It should have [imitated](Json::imitate) the old value, so that its keys are in that order.
pub fn laid_out_like(old: &str, new: &Json) -> String {
    let start = old.len() - old.trim_start().len();
    let end = old.trim_end().len();
    match Json::parse(old) {
        Ok(_) => [&old[..start], &rewrite(&old[start..end], new, Some("")), &old[end..]].concat(),
        Err(_) => new.to_string(),
    }
}

/// An item of an array, or a member of an object, as it is written.
struct Written<'t> {
    /// The white space before it, after the comma if it is not the first.
    gap: &'t str,
    /// A member's key and colon, with the white space around the colon.
    label: &'t str,
    value: &'t str,
}

/// `indent` is that of the line that the value starts on, or `None` if the value shares that line with others.
fn rewrite(old: &str, new: &Json, indent: Option<&str>) -> String {
    let (keys, written, closing) = split(old);
    // For each new item: its key, its value, and the old item that it takes the place of.
    let items: Vec<_> = match (new, old.as_bytes()[0]) {
        (Json::Array(items), b'[') => {
            let last = written.len().checked_sub(1);
            items.iter().enumerate().map(|(at, item)| (None, item, last.map(|last| at.min(last)))).collect()
        }
        (Json::Object(members), b'{') => {
            members.iter().map(|(key, value)| (Some(key), value, keys.get(key).copied())).collect()
        }
        _ => Vec::new(),
    };
    if items.is_empty() || written.is_empty() {
        return if Json::parse(old).as_ref() == Ok(new) { old.to_owned() } else { afresh(new, indent) };
    }
    let mut text = old[..1].to_owned();
    for (at, (key, value, counterpart)) in items.into_iter().enumerate() {
        let gap = match (written[at.min(written.len() - 1)].gap, at > 0 && written.len() == 1) {
            ("", true) => ", ",
            (first_gap, true) => &format!(",{first_gap}"),
            (gap, false) => gap,
        };
        let indent = gap.rsplit_once('\n').map(|(_, line)| line.split(',').next().unwrap_or(line));
        let (label, value) = match counterpart.map(|at| &written[at]) {
            Some(old) => (old.label.to_owned(), rewrite(old.value, value, indent)),
            None => {
                (key.map(|key| format!("{}: ", Json::String(key.clone()))).unwrap_or_default(), afresh(value, indent))
            }
        };
        text.extend([gap, &label, &value]);
    }
    text + closing
}

fn afresh(value: &Json, indent: Option<&str>) -> String {
    let text = value.to_string();
    match indent {
        Some(indent) => text.replace('\n', &format!("\n{indent}")),
        None => text.lines().map(str::trim_start).collect::<Vec<_>>().join(" "),
    }
}

/// Gives the position of each key, the items, and what follows the last. Only an array or an object has items.
fn split(text: &str) -> (HashMap<String, usize>, Vec<Written<'_>>, &str) {
    let (keys, values): (_, Vec<&RawValue>) = match serde_json::from_str(text) {
        Ok(Members(members)) => members.into_iter().enumerate().map(|(at, (key, value))| ((key, at), value)).unzip(),
        Err(_) => (HashMap::new(), serde_json::from_str(text).unwrap_or_default()),
    };
    let mut items = Vec::new();
    let mut end = 1;
    for value in values.into_iter().map(RawValue::get) {
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        let before = &text[end..start];
        let (gap, label) = before.split_at(before.find('"').unwrap_or(before.len()));
        items.push(Written { gap, label, value });
        end = start + value.len();
    }
    (keys, items, &text[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_differs_changes() {
        for (old, actual, expected) in [
            (r#"{ "b" : 2.50,"a": "\u00e9" }"#, r#"{"a":"é","b":3}"#, r#"{ "b" : 3,"a": "\u00e9" }"#),
            (r#"{ "a": 1, "b": 2 }"#, r#"{"b":2,"c":[1,2]}"#, r#"{ "b": 2, "c": [ 1, 2 ] }"#),
            ("[\n  { \"a\": 1 }\n]\n", r#"[{"a":1},{"a":2}]"#, "[\n  { \"a\": 1 },\n  { \"a\": 2 }\n]\n"),
            ("{\n\t\"a\": []\n}", r#"{"a":[1]}"#, "{\n\t\"a\": [\n\t  1\n\t]\n}"),
            ("[1]", "[1,2]", "[1, 2]"),
            ("[1, 2]", "[]", "[]"),
            ("[1]", r#"{"a":1}"#, "{\n  \"a\": 1\n}"),
            ("", "[1]", "[\n  1\n]"),
        ] {
            let mut actual = Json::parse(actual).unwrap();
            Json::parse(old).iter().for_each(|old| actual.imitate(old, &|_| false));
            assert_eq!(laid_out_like(old, &actual), expected);
        }
    }
}
