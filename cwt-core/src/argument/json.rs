//! JSON as `assert_json` compares it.
//!
//! `serde_json::Value` would not do: it keeps only the last of two equal keys, and rounds long numbers, so that
//! different texts could pass as equal.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde::ser::{self, Serialize, Serializer};
use serde_json::value::RawValue;

/// The same limit as serde_json's own. It keeps the recursion here within the stack.
const MAX_DEPTH: usize = 128;

#[derive(Debug, Clone, PartialEq)]
pub enum Json {
    /// A number, `true`, `false` or `null`, as it is written.
    Literal(String),
    String(String),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::from_raw(parsed(text)?, MAX_DEPTH)
    }

    /// What a variable stands for outside quotes: its value if that is JSON, and otherwise that as a string.
    pub fn of_variable(value: &str) -> Self {
        Self::parse(value).unwrap_or_else(|_| Self::String(value.to_owned()))
    }

    /// The value on one line.
    pub fn compact(&self) -> String {
        serde_json::to_string(self).expect("each literal has been parsed as JSON")
    }

    fn from_raw(raw: &RawValue, depth_left: usize) -> Result<Self, String> {
        let depth_left = depth_left.checked_sub(1).ok_or_else(|| format!("it is nested more than {MAX_DEPTH} deep"))?;
        let text = raw.get();
        Ok(match text.as_bytes().first() {
            Some(b'"') => Self::String(parsed(text)?),
            Some(b'[') => {
                let items = parsed::<Vec<&RawValue>>(text)?.into_iter().map(|item| Self::from_raw(item, depth_left));
                Self::Array(items.collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let Members(members) = parsed(text)?;
                let mut keys = HashSet::new();
                if let Some((key, _)) = members.iter().find(|(key, _)| !keys.insert(key.as_str())) {
                    return Err(format!("the key {key:?} is there twice in one object"));
                }
                let members = members.into_iter().map(|(key, value)| Ok((key, Self::from_raw(value, depth_left)?)));
                Self::Object(members.collect::<Result<_, String>>()?)
            }
            _ => Self::Literal(text.to_owned()),
        })
    }

    /// Takes on the order of `model`'s keys and its way to write each equal number. Then only real differences are
    /// left, for `==` and for a diff. `is_float` says whether this value's number was an `f64` before it was text.
    pub fn imitate(&mut self, model: &Self, is_float: &dyn Fn(f64) -> bool) {
        match (self, model) {
            (Self::Literal(own), Self::Literal(model))
                if Decimal::are_equal(own, model) || misread(model, own).is_some_and(is_float) =>
            {
                own.clone_from(model)
            }
            (Self::Array(own), Self::Array(model)) => {
                // An item with no counterpart is most likely shaped like the last one that has.
                let models = model.iter().chain(model.last().into_iter().cycle());
                own.iter_mut().zip(models).for_each(|(own, model)| own.imitate(model, is_float));
            }
            (Self::Object(own), Self::Object(model)) => {
                let positions: HashMap<_, _> =
                    model.iter().enumerate().map(|(at, (key, _))| (key.as_str(), at)).collect();
                own.sort_by_cached_key(|(key, _)| positions.get(key.as_str()).copied().unwrap_or(usize::MAX));
                for (key, value) in own {
                    if let Some(&at) = positions.get(key.as_str()) {
                        value.imitate(&model[at].1, is_float);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The float that `read` stands for, if it is what serde_json makes of the float that `written` stands for.
///
/// Without its feature `float_roundtrip`, serde_json reads some floats as their neighbours, such as `114.99999999999999`
/// as `115.0`. A step that has parsed its product's JSON would then fail on the very text that is expected. Turning the
/// feature on would change the product too.
fn misread(written: &str, read: &str) -> Option<f64> {
    let is_shortest = |text: &str, float: f64| Decimal::are_equal(text, &format!("{float:e}"));
    let float = parsed(written).ok()?;
    (read.contains(['.', 'e']) && read.parse() == Ok(float) && is_shortest(written, written.parse().ok()?))
        .then_some(float)
}

fn parsed<'t, T: Deserialize<'t>>(text: &'t str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

/// Lays the value out over lines.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string_pretty(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Literal(text) => parsed::<&RawValue>(text).map_err(ser::Error::custom)?.serialize(serializer),
            Self::String(text) => text.serialize(serializer),
            Self::Array(items) => items.serialize(serializer),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, value))),
        }
    }
}

/// The members of an object in their order, with any that repeat a key.
pub struct Members<'t>(pub Vec<(String, &'t RawValue)>);

impl<'t> Deserialize<'t> for Members<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Members<'t> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// A number's exact value: its digits, with no zero at either end, times a power of ten.
#[derive(PartialEq, Default)]
pub struct Decimal {
    is_negative: bool,
    pub digits: String,
    exponent: i128,
}

impl Decimal {
    pub fn are_equal(one: &str, other: &str) -> bool {
        Self::parse(one).is_some_and(|one| Some(one) == Self::parse(other))
    }

    pub fn parse(literal: &str) -> Option<Self> {
        let unsigned = literal.strip_prefix(['-', '+']).unwrap_or(literal);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format!("{whole}{fraction}");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let digits = digits.trim_end_matches('0');
        let exponent = i128::from(exponent.parse::<i64>().ok()?) + whole.len() as i128 - digits.len() as i128;
        Some(match digits.trim_start_matches('0') {
            "" => Self::default(),
            digits => Self { is_negative: literal.starts_with('-'), digits: digits.to_owned(), exponent },
        })
    }
}
