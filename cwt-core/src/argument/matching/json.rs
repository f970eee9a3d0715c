//! Compares JSON.
//!
//! In quotes, a pattern matches the text of a string. A *bare* one, outside quotes, stands for a whole value. That is no
//! JSON, so while it is here it is a string that starts with [`BARE`].

use std::borrow::Cow;
use std::collections::HashMap;

use super::bindings::Bindings;
use super::pattern::{Hole, Pattern, Piece};
use super::scope::Scope;
use super::sequence::{self, Item, Slot};
use super::syntax::{GAP, pattern_spans, without_captures};
use super::types;
use super::vars::Quotes;
use crate::argument::json::Json;
use crate::argument::json_layout::laid_out_like;

/// Unicode keeps this code point for a program's own use.
const BARE: char = '\u{fdd0}';

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// Whether an actual object may have keys that the expected one has not.
    pub allows_more_keys: bool,
    /// See [`Json::imitate`].
    pub is_float: &'a dyn Fn(f64) -> bool,
}

/// Gives `None` if the actual value fits, and otherwise respells it in the layout of the expectation.
pub fn compare(
    written: &str,
    actual: &Json,
    rules: Rules<'_>,
    scope: &Scope<'_>,
    bindings: &mut Bindings,
) -> Result<Option<String>, String> {
    let written = if scope.is_exact() { written.to_owned() } else { with_bare_quoted(written) };
    let respelled = match &Json::parse(&written) {
        Ok(expected) => match Node::new(expected, rules, scope)? {
            node if node.fits(actual, bindings) => return Ok(None),
            node => node.respell(actual, scope, bindings),
        },
        Err(_) => spelled(actual, scope),
    };
    let is_faithful = |text: &String| Json::parse(text).as_ref() == Ok(&respelled);
    let text = Some(laid_out_like(&written, &respelled)).filter(is_faithful).unwrap_or_else(|| respelled.to_string());
    Ok(Some(if scope.is_exact() { text } else { with_bare_unquoted(&text) }))
}

pub fn with_bare_quoted(text: &str) -> String {
    let mut quotes = Quotes::default();
    let mut quoted = String::new();
    let mut done = 0;
    for span in pattern_spans(text).into_iter().filter(|span| !quotes.are_open_after(&text[..span.start])) {
        quoted += &format!("{}\"{BARE}{}\"", &text[done..span.start], &text[span.clone()]);
        done = span.end;
    }
    quoted + &text[done..]
}

pub fn with_bare_unquoted(text: &str) -> String {
    let opening = format!("\"{BARE}${{");
    let mut parts = text.split(&opening);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + "${" + &part.replacen('"', "", 1))
}

/// The pattern, if this string of an expectation is a bare one.
pub fn bare(text: &str) -> Option<&str> {
    text.strip_prefix(BARE).filter(|pattern| pattern.starts_with("${"))
}

pub fn is_gap(json: &Json) -> bool {
    matches!(json, Json::String(text) if bare(text).unwrap_or(text) == GAP)
}

struct Node<'a> {
    written: &'a Json,
    shape: Shape<'a>,
    rules: Rules<'a>,
}

enum Shape<'a> {
    Value(Cow<'a, Json>),
    String(Pattern<'a>),
    Bare(Hole<'a>),
    Array(Vec<Option<Node<'a>>>),
    Object(Vec<Member<'a>>),
}

struct Member<'a> {
    written_key: &'a str,
    key: Cow<'a, str>,
    value: Node<'a>,
}

impl<'a> Node<'a> {
    fn new(written: &'a Json, rules: Rules<'a>, scope: &'a Scope<'_>) -> Result<Self, String> {
        let item = |item| (scope.is_exact() || !is_gap(item)).then(|| Self::new(item, rules, scope)).transpose();
        let member = |(key, value): &'a (String, Json)| {
            let fixed = Pattern::new(bare(key).unwrap_or(key), scope)?.text();
            let fixed =
                fixed.ok_or_else(|| format!("a key may use variables of earlier steps, but `{key}` has a wildcard"))?;
            Ok(Member { written_key: key, key: fixed, value: Self::new(value, rules, scope)? })
        };
        let shape = match written {
            _ if scope.is_exact() && !rules.allows_more_keys => Shape::Value(Cow::Borrowed(written)),
            Json::Literal(_) => Shape::Value(Cow::Borrowed(written)),
            Json::String(text) => {
                match bare(text).map(|pattern| Pattern::new(pattern, scope)).transpose()?.map(|it| it.pieces[0]) {
                    Some(Piece::Hole(hole)) => Shape::Bare(hole),
                    Some(Piece::Variable { value, .. }) => Shape::Value(Cow::Owned(Json::of_variable(value))),
                    _ => Shape::String(Pattern::new(text, scope)?),
                }
            }
            Json::Array(items) => Shape::Array(items.iter().map(item).collect::<Result<_, _>>()?),
            Json::Object(members) => Shape::Object(members.iter().map(member).collect::<Result<_, String>>()?),
        };
        Ok(Self { written, shape, rules })
    }

    fn imitated(&self, model: &Json, actual: &Json) -> Json {
        let mut actual = actual.clone();
        actual.imitate(model, self.rules.is_float);
        actual
    }

    fn respell(&self, actual: &Json, scope: &Scope<'_>, bindings: &mut Bindings) -> Json {
        match (&self.shape, actual) {
            _ if self.fits(actual, bindings) => self.written.clone(),
            (Shape::String(pattern), Json::String(text)) => Json::String(pattern.respell(text, scope, bindings)),
            (Shape::Array(items), Json::Array(others)) => {
                Json::Array(self.respell_items(items, others, scope, bindings))
            }
            (Shape::Object(members), Json::Object(others)) => {
                let mut by_key = by_key(others);
                let respell = |Member { written_key, key, value }: &Member<'_>| {
                    Some(((*written_key).to_owned(), value.respell(by_key.remove(&**key)?, scope, bindings)))
                };
                let mut respelled: Vec<_> = members.iter().filter_map(respell).collect();
                bindings.checks_less |= self.rules.allows_more_keys && respelled.len() < members.len();
                let more = others.iter().filter(|(key, _)| !self.rules.allows_more_keys && by_key.contains_key(&**key));
                respelled.extend(more.map(|(key, value)| (scope.spelled(key), spelled(value, scope))));
                Json::Object(respelled)
            }
            _ => spelled(&self.imitated(self.written, actual), scope),
        }
    }

    fn respell_items(
        &self,
        items: &[Option<Self>],
        actual: &[Json],
        scope: &Scope<'_>,
        bindings: &mut Bindings,
    ) -> Vec<Json> {
        let Json::Array(written) = self.written else { unreachable!("a node has the shape of what is written") };
        let slots = sequence::arrange(items, actual, bindings);
        let respell = |slot| match slot {
            Slot::Gap(at) => written[at].clone(),
            Slot::Pair(at, other) => {
                items[at].as_ref().expect("a gap has no pair").respell(&actual[other], scope, bindings)
            }
            Slot::Extra { like, actual: other } => {
                let like = like.map(|at| if scope.is_exact() { written[at].clone() } else { anonymous(&written[at]) });
                match like.as_ref().and_then(|like| Node::new(like, self.rules, scope).ok()) {
                    Some(like) => like.respell(&actual[other], scope, &mut Bindings::default()),
                    None => spelled(&actual[other], scope),
                }
            }
        };
        slots.into_iter().map(respell).collect()
    }
}

fn anonymous(written: &Json) -> Json {
    match written {
        Json::Literal(_) => written.clone(),
        Json::String(text) => Json::String(without_captures(text)),
        Json::Array(items) => Json::Array(items.iter().map(anonymous).collect()),
        Json::Object(members) => {
            Json::Object(members.iter().map(|(key, value)| (key.clone(), anonymous(value))).collect())
        }
    }
}

impl Item for Node<'_> {
    type Actual = Json;

    fn fits(&self, actual: &Json, bindings: &mut Bindings) -> bool {
        match (&self.shape, actual) {
            (Shape::Value(value), _) => **value == *actual || **value == self.imitated(value, actual),
            (Shape::String(pattern), Json::String(text)) => pattern.fits(text, bindings),
            (Shape::Bare(hole), _) => fits_bare(hole, actual, bindings),
            (Shape::Array(items), Json::Array(others)) => sequence::fits(items, others, bindings),
            (Shape::Object(members), Json::Object(others)) => {
                let mut by_key = by_key(others);
                bindings.only_if(|bindings| {
                    members.iter().all(|it| by_key.remove(&*it.key).is_some_and(|other| it.value.fits(other, bindings)))
                        && (by_key.is_empty() || self.rules.allows_more_keys)
                })
            }
            _ => false,
        }
    }

    fn likeness(&self, actual: &Json) -> usize {
        match (&self.shape, actual) {
            (Shape::String(pattern), Json::String(text)) => pattern.likeness(text),
            (Shape::Object(members), Json::Object(others)) => {
                let by_key = by_key(others);
                let fits = |it: &&Member<'_>| {
                    by_key.get(&*it.key).is_some_and(|other| it.value.fits(other, &mut Bindings::default()))
                };
                members.iter().filter(fits).count()
            }
            _ => 0,
        }
    }

    fn key(&self) -> String {
        self.written.compact()
    }

    fn key_of(actual: &Json) -> String {
        actual.compact()
    }
}

fn by_key(members: &[(String, Json)]) -> HashMap<&str, &Json> {
    members.iter().map(|(key, value)| (key.as_str(), value)).collect()
}

/// A type must match the value as JSON writes it, so `int` takes no string. What is stored of a string is its text.
fn fits_bare(hole: &Hole<'_>, actual: &Json, bindings: &mut Bindings) -> bool {
    if hole.regex.is_none() && hole.mark.name.is_none() {
        return true;
    }
    let json = actual.compact();
    // `word` would match these too.
    if hole.regex.is_some() && (json == "null" || json.starts_with(['[', '{'])) {
        return false;
    }
    hole.regex.is_none_or(|regex| types::compiled(&format!("^(?:{regex})$")).is_match(&json))
        && hole.bind_value(if let Json::String(text) = actual { text } else { &json }, bindings)
}

fn spelled(actual: &Json, scope: &Scope<'_>) -> Json {
    match actual {
        Json::Literal(text) => match scope.name_for(text) {
            Some(name) => Json::String(format!("{BARE}${{{name}}}")),
            None => actual.clone(),
        },
        Json::String(text) => Json::String(scope.spelled(text)),
        Json::Array(items) => Json::Array(items.iter().map(|item| spelled(item, scope)).collect()),
        Json::Object(members) => {
            Json::Object(members.iter().map(|(key, value)| (scope.spelled(key), spelled(value, scope))).collect())
        }
    }
}
