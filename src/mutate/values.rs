//! The other values that are tried in place of one.

use std::collections::HashSet;

const OPPOSITES: [(&str, &str); 6] =
    [("true", "false"), ("yes", "no"), ("on", "off"), ("null", "0"), ("[]", "[0]"), ("{}", r#"{"xyzzy":0}"#)];
/// No product is likely to have this text.
const NONSENSE: &str = "xyzzy";

/// How sure it is that a step can read a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It has the form of the original, or is known to be of its type.
    Real,
    /// It is a word that no step can read, so it shows where a step fails that parses its own values.
    Nonsense,
    /// It is some other text, which may or may not make sense to the step.
    MadeUp,
}

impl Origin {
    pub const ALL: [Self; 3] = [Self::Real, Self::Nonsense, Self::MadeUp];
}

pub fn is_number(text: &str) -> bool {
    other_numbers(text).is_some()
}

/// The changes to a value, the most telling first. `known` has values of its type, and `nearby` those of other steps.
pub fn changes<'a>(
    value: String,
    origin: Origin,
    known: impl Iterator<Item = String> + 'a,
    nearby: impl Iterator<Item = String> + 'a,
) -> impl Iterator<Item = String> + 'a {
    let all: Box<dyn Iterator<Item = String>> = match (origin, other_numbers(&value), opposite(&value)) {
        // A negative check fails only for the very number that it denies.
        (Origin::Real, Some(numbers), _) => {
            Box::new(numbers.into_iter().chain(known.chain(nearby).filter(|it| is_number(it))))
        }
        (Origin::Real, None, opposite) => {
            Box::new(opposite.into_iter().chain(known).chain(with_last_changed(&value, |it| it.is_ascii_digit())))
        }
        (Origin::Nonsense, None, None) => Box::new([NONSENSE.to_owned()].into_iter()),
        (Origin::MadeUp, None, None) => {
            // A pattern may take only letters of one case. And any text contains the empty one, which fails `does not contain`.
            let texts = with_last_changed(&value, |it| it.is_ascii_alphabetic()).into_iter().chain([String::new()]);
            Box::new(with_far_digits(&value).into_iter().chain(texts).chain(nearby))
        }
        (Origin::Nonsense | Origin::MadeUp, ..) => Box::new(std::iter::empty()),
    };
    let mut seen = HashSet::from([value.to_lowercase()]);
    all.filter(move |other| seen.insert(other.to_lowercase()))
}

/// Far and near in both directions, with as many decimals. `None` if the text is no plain number.
fn other_numbers(text: &str) -> Option<Vec<String>> {
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    let number: i128 = format!("{whole}{decimals}").parse().ok()?;
    let one = 10_i128.checked_pow(decimals.len() as u32)?;
    // The step may loop or allocate that often, so it is not as far as its type allows.
    let far = one.saturating_mul(999).max(number.saturating_abs().saturating_mul(10));
    let others = [far, 0, number.saturating_add(one), number.saturating_sub(one), -far, far.saturating_mul(1001)];
    let write = |other: i128| {
        let digits = format!("{:0width$}", other.unsigned_abs(), width = decimals.len() + 1);
        let (whole, fraction) = digits.split_at(digits.len() - decimals.len());
        format!("{}{whole}{}{fraction}", if other < 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." })
    };
    Some(others.map(write).into())
}

fn opposite(text: &str) -> Option<String> {
    let mut pairs = OPPOSITES.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    let (_, opposite) = pairs.find(|(word, _)| word.eq_ignore_ascii_case(text))?;
    Some(if text.starts_with(char::is_uppercase) {
        opposite[..1].to_uppercase() + &opposite[1..]
    } else {
        opposite.into()
    })
}

/// For an amount, a date or a version.
fn with_far_digits(text: &str) -> Vec<String> {
    let Some(start) = text.find(|it: char| it.is_ascii_digit()) else { return Vec::new() };
    let end = text[start..].find(|it: char| !it.is_ascii_digit()).map_or(text.len(), |length| start + length);
    ["9999", "0"].map(|number| [&text[..start], number, &text[end..]].concat()).into()
}

/// The text with the last character of a kind replaced by its neighbour.
fn with_last_changed(text: &str, is_of_kind: fn(char) -> bool) -> Option<String> {
    let at = text.rfind(is_of_kind)?;
    let old = text.as_bytes()[at];
    let new = char::from(if matches!(old, b'0' | b'1' | b'a' | b'A') { old + 1 } else { old - 1 });
    Some(format!("{}{new}{}", &text[..at], &text[at + 1..]))
}

#[cfg(test)]
mod tests {
    use super::Origin;

    fn changes(value: &str, known: &[&str], nearby: &[&str]) -> Vec<String> {
        let texts = |texts: &[&str]| texts.iter().copied().map(String::from).collect::<Vec<_>>().into_iter();
        let of = |origin| super::changes(value.to_owned(), origin, texts(known), texts(nearby));
        Origin::ALL.into_iter().flat_map(of).collect()
    }

    #[test]
    fn a_number_stays_a_number_with_its_decimals() {
        assert_eq!(changes("12", &[], &["pear", "7"]), ["999", "0", "13", "11", "-999", "999999", "7"]);
        assert_eq!(changes("-0.50", &[], &[]), ["999.00", "0.00", "0.50", "-1.50", "-999.00", "999999.00"]);
        assert_eq!(changes(&i128::MIN.to_string(), &[], &[])[0], i128::MAX.to_string());
    }

    #[test]
    fn a_truth_value_is_only_turned_round() {
        assert_eq!(changes("Yes", &[], &["pear"]), ["No"]);
        assert_eq!(changes("false", &[], &[]), ["true"]);
    }

    #[test]
    fn known_texts_come_first_and_none_differs_only_in_case() {
        assert_eq!(changes("Red", &["red", "blue"], &["pear"]), ["blue", "xyzzy", "Rec", "", "pear"]);
        assert_eq!(changes("€12.50", &[], &[]), ["€12.51", "xyzzy", "€9999.50", "€0.50", ""]);
    }
}
