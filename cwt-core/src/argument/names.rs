//! Matches headings and enum values, as people write them, with the names in code.

use crate::diagnostic::clip;

/// What is left of a name when letter case, spaces, `-`, `_` and `.` do not count.
///
/// A separator stays where it may carry meaning: `A-` is not `A`, and `1-2` is not `12`.
pub fn fold(name: &str) -> String {
    let name = name.trim_matches(|c: char| c == '_' || c.is_whitespace());
    let inner = name.trim_start_matches(['-', '.']).trim_end_matches('-');
    let (before, after) = name.split_once(inner).unwrap_or_default();
    let mut folded = before.to_owned();
    for word in inner.split(is_separator) {
        if folded.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            folded.push('_');
        }
        folded.push_str(&word.to_lowercase());
    }
    folded + after
}

fn is_separator(c: char) -> bool {
    c == '-' || c == '_' || c == '.' || c.is_whitespace()
}

/// Splits a heading such as `address.city` into a field, and the path inside that.
pub fn split_path(heading: &str) -> Option<(&str, &str)> {
    heading.split_once('.').filter(|(outer, inner)| !outer.is_empty() && !inner.is_empty())
}

/// The names that `text` may stand for. An exact match is the only one.
pub fn matching<'n>(text: &str, names: &[&'n str]) -> Vec<&'n str> {
    if let Some(exact) = names.iter().find(|name| **name == text) {
        return vec![exact];
    }
    let folded = fold(text);
    names.iter().copied().filter(|name| fold(name) == folded).collect()
}

/// The ways in which a field for this heading is likely to be named, snake case first.
pub fn spellings(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in heading.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let lower: Vec<_> = spaced.split(is_separator).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    let upper: Vec<_> = lower.iter().map(|word| word.to_uppercase()).collect();
    let title: Vec<_> = lower.iter().map(|word| capitalized(word)).collect();
    let camel: Vec<_> = lower.iter().take(1).chain(title.iter().skip(1)).cloned().collect();
    let sentence: Vec<_> = title.iter().take(1).chain(lower.iter().skip(1)).cloned().collect();
    let joined = [&lower, &camel, &title, &upper, &sentence].map(|words| ["_", "", "-", " "].map(|by| words.join(by)));
    let folded = fold(heading);
    let mut spellings = Vec::new();
    // A field that is named after a keyword, such as `type_`, often ends in an underscore.
    for spelling in joined.into_iter().flatten().chain([lower.join("_") + "_"]) {
        if fold(&spelling) == folded && !spellings.contains(&spelling) {
            spellings.push(spelling);
        }
    }
    spellings
}

fn capitalized(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// The name that `text` is probably a slip for.
pub fn nearest<'n>(text: &str, names: &[&'n str]) -> Option<&'n str> {
    let folded = fold(&clip(text));
    let slack = folded.chars().count().div_ceil(4);
    let distances = names.iter().map(|name| (strsim::osa_distance(&folded, &fold(name)), *name));
    distances.filter(|(distance, _)| *distance <= slack).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// The names in backticks, with commas between them.
pub fn quoted(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| format!("`{}`", clip(name.as_ref()))).collect::<Vec<_>>().join(", ")
}

/// Ends a message about an unknown `text`: lists the names, which are `what`, and suggests the nearest.
pub fn choices(text: &str, what: &str, names: &[&str]) -> String {
    let listed =
        if names.is_empty() { format!("there are no {what}") } else { format!("the {what} are {}", quoted(names)) };
    match nearest(text, names) {
        Some(name) => format!("{listed}; did you mean `{name}`?"),
        None => listed,
    }
}

/// Says that `text` matches several names.
pub fn clash(text: &str, names: &[impl AsRef<str>]) -> String {
    format!("`{}` could be any of {}; write one of them exactly", clip(text), quoted(names))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_separators_do_not_count() {
        for name in ["unit_price", "Unit Price", "UNIT-PRICE", "unitPrice", "_unit  price_"] {
            assert_eq!(fold(name), "unitprice");
        }
        assert_eq!(fold("Address Line 1"), fold("address_line1"));
        assert_eq!(fold("Order No."), fold("order_no"));
        assert_eq!(fold("GRÖẞE"), fold("größe"));
    }

    #[test]
    fn a_separator_that_may_be_a_sign_or_a_range_counts() {
        for (one, other) in [("A-", "A"), ("-1", "1"), ("1-2", "12"), ("-", ""), (".5", "5"), ("1.2", "12")] {
            assert_ne!(fold(one), fold(other));
        }
    }

    #[test]
    fn a_heading_is_spelt_in_each_of_serde_s_cases() {
        let spellings = spellings("UnitPrice");
        assert_eq!(spellings[0], "unit_price");
        for case in ["unitPrice", "unitprice", "unit-price", "UNIT_PRICE", "UNIT-PRICE", "Unit Price"] {
            assert!(spellings.iter().any(|spelling| spelling == case), "{case}");
        }
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(nearest("Unit Prize", &["unit", "unit_price"]), Some("unit_price"));
        assert_eq!(nearest("fig", &["name", "price"]), None);
    }
}
