//! A step's pattern: what it matched in cucumber-rs, and how to write that for cwt.

use std::slice;

use cwt_patterns::expression::{self, Piece};
use cwt_patterns::parameter::{BUILT_IN, STRING, embeddable};
use regex::Regex;
use regex_syntax::hir::{Hir, HirKind};

use super::groups::{groups, keeping};
use super::step_function::StepAttribute;

/// cucumber-rs's `{float}` takes whatever Rust can parse.
const FLOAT: &str = r"[+-]?(?:inf|NaN|(?:\d+|\d+\.\d*|\d*\.\d+)(?:[eE][+-]?\d+)?)";

#[derive(Clone, PartialEq)]
pub enum Pattern {
    Literal(String),
    Expression(String),
    Regex(String),
}

/// Gives the regex of a custom parameter type.
pub type Custom<'c> = &'c dyn Fn(&str) -> Option<String>;

impl Pattern {
    pub fn of(attribute: &StepAttribute<'_>) -> Self {
        let text = attribute.literal.value();
        match &attribute.key {
            None => Self::Literal(text),
            Some(key) if key == "expr" => Self::Expression(text),
            Some(_) => Self::Regex(text),
        }
    }

    pub fn matcher(&self, custom: Custom<'_>) -> Box<dyn Fn(&str) -> bool + '_> {
        let regex = match self {
            Self::Literal(literal) => return Box::new(move |text| text == literal),
            Self::Expression(source) => old_regex(&pieces(source), custom),
            Self::Regex(source) => Regex::new(source).ok(),
        };
        Box::new(move |text| regex.as_ref().is_some_and(|regex| regex.is_match(text)))
    }

    /// The attribute's key, if it needs one, and its string.
    pub fn for_cwt(&self) -> (Option<&'static str>, String) {
        match self {
            // A bare string that starts with `^` would be a regex.
            Self::Literal(text) => (text.starts_with('^').then_some("expr"), escaped(text)),
            Self::Expression(source) => (Some("expr"), source.clone()),
            Self::Regex(source) => (Some("regex"), source.clone()),
        }
    }
}

/// A closing bracket needs no backslash, but a pair reads better with two.
fn escaped(text: &str) -> String {
    let needed = expression::escape(text);
    if needed == text { needed } else { needed.replace(')', r"\)").replace('}', r"\}") }
}

fn pieces(source: &str) -> Vec<Piece> {
    expression::parse(source).unwrap_or_default()
}

pub fn parameter_names(source: &str) -> Vec<String> {
    pieces(source)
        .into_iter()
        .filter_map(|it| if let Piece::Parameter(name) = it { Some(name) } else { None })
        .collect()
}

fn built_in(name: &str) -> Option<&'static str> {
    BUILT_IN.iter().find(|(known, ..)| *known == name).map(|(_, regex, _)| *regex)
}

/// What the parameter matched in cucumber-rs, with no group in it.
fn old_parameter(name: &str, custom: Custom<'_>) -> String {
    let regex = match name {
        "float" => FLOAT.to_owned(),
        _ => custom(name).and_then(|it| embeddable(&it).ok()).unwrap_or(built_in(name).unwrap_or(".*").to_owned()),
    };
    keeping(&regex, |_| false)
}

/// It has one group for each parameter.
fn old_regex(pieces: &[Piece], custom: Custom<'_>) -> Option<Regex> {
    Regex::new(&expression::to_regex(pieces, &|name| old_parameter(name, custom))).ok()
}

/// The expression as a regex, if cwt would read one of these texts, or a custom type, differently than cucumber-rs
/// did. The error says why there is no such regex, and what to do.
pub fn as_regex_if_needed(source: &str, texts: &[&str], custom: Custom<'_>) -> Result<Option<String>, String> {
    let pieces = pieces(source);
    let names = parameter_names(source);
    let may_differ = |name: &String| name == STRING || name == "float" || built_in(name).is_none();
    let Some(regex) = names.iter().any(may_differ).then(|| old_regex(&pieces, custom)).flatten() else {
        return Ok(None);
    };
    let found: Vec<_> = texts.iter().filter_map(|text| regex.captures(text)).collect();
    let values = |position: usize| found.iter().map(|it| it.get(position + 1).map_or("", |it| it.as_str())).collect();
    let parameters: Vec<_> =
        names.iter().enumerate().map(|(at, name)| Values { name, values: values(at), custom }).collect();
    if !parameters.iter().any(Values::differ) {
        return Ok(None);
    }
    let mut parameters = parameters.iter();
    let mut regex = String::from("^");
    for piece in &pieces {
        regex += &match piece {
            Piece::Parameter(_) => parameters.next().expect("each has its values").as_group()?,
            _ => {
                let anchored = expression::to_regex(slice::from_ref(piece), &|_| String::new());
                anchored[1..anchored.len() - 1].to_owned()
            }
        };
    }
    Ok(Some(regex + "$"))
}

/// One parameter of an expression, and what the features write for it.
struct Values<'v> {
    name: &'v str,
    values: Vec<&'v str>,
    custom: Custom<'v>,
}

impl Values<'_> {
    fn differ(&self) -> bool {
        match self.name {
            STRING => {
                self.values.iter().map(|it| &it[1..it.len() - 1]).any(|it| it.contains("\\\"") || it.contains("\\'"))
            }
            "float" => {
                let own = Regex::new(&format!("^(?:{})$", built_in("float").unwrap_or_default()));
                own.is_ok_and(|own| !self.values.iter().all(|value| own.is_match(value)))
            }
            _ => self.partly_captured().is_some(),
        }
    }

    /// The regex of a custom type whose `FromStr` got only a part of the match: its first group that was not empty.
    fn partly_captured(&self) -> Option<String> {
        let regex = embeddable(&(self.custom)(self.name)?).ok()?;
        let hir = cwt_patterns::regex::parse(&regex).ok()?;
        (has_group(&hir) && !is_all_in_a_group(&hir)).then_some(regex)
    }

    /// A regex with one group, which captures what cucumber-rs passed on.
    fn as_group(&self) -> Result<String, String> {
        if self.name == STRING {
            let quote = ['"', '\''].into_iter().find(|quote| self.values.iter().all(|value| value.starts_with(*quote)));
            return quote.map(|quote| format!(r"{quote}((?:[^{quote}\\]|\\.)*){quote}")).ok_or_else(|| {
                "cwt would pass this step other values than cucumber-rs did. For one, it reads `\\\"` in a `{string}` as `\"`.\n\
                 Check the steps that call it, and remove any unescaping of your own."
                    .to_owned()
            });
        }
        match self.partly_captured() {
            Some(regex) if groups(&regex).len() == 1 => Ok(format!("(?:{regex})")),
            Some(_) => Err(format!(
                "the `FromStr` of `{{{}}}` now gets the whole match. cucumber-rs gave it the first group that was not empty.\n\
                 Strip the rest in `from_str`.",
                self.name
            )),
            None => Ok(format!("({})", old_parameter(self.name, self.custom))),
        }
    }
}

/// As cucumber-rs decided it: it did not look inside a repetition.
fn has_group(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Capture(_) => true,
        HirKind::Concat(parts) | HirKind::Alternation(parts) => parts.iter().any(has_group),
        _ => false,
    }
}

fn is_all_in_a_group(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Alternation(choices) => choices.iter().all(is_all_in_a_group),
        kind => matches!(kind, HirKind::Capture(_)),
    }
}
