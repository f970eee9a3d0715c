//! A step table borrows its definitions for ever. Each distinct one is leaked only once, however often a file is read.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::{LazyLock, Mutex};

use cwt_attribute_parser::Unchecked;
use cwt_core::definition::{Checking, FunctionId, ParameterType, Pattern, StepDefinition};
use cwt_core::lock;
use cwt_patterns::PatternSummary;

type Text = &'static str;
type Pool<Key, Value> = LazyLock<Mutex<HashMap<Key, &'static Value>>>;

pub fn text(text: &str) -> Text {
    static TEXTS: LazyLock<Mutex<HashSet<Text>>> = LazyLock::new(Mutex::default);
    let mut texts = lock(&TEXTS);
    texts.get(text).copied().unwrap_or_else(|| {
        let kept: Text = Box::leak(text.into());
        texts.insert(kept);
        kept
    })
}

pub fn texts(list: &[String]) -> &'static [Text] {
    static LISTS: Pool<Vec<Text>, Vec<Text>> = LazyLock::new(Mutex::default);
    let list: Vec<_> = list.iter().map(|item| text(item)).collect();
    kept(&LISTS, list.clone(), list).as_slice()
}

/// The pattern as the macros would record it, unless they would refuse it.
pub fn pattern(source: &str, is_regex: bool) -> Result<Pattern, String> {
    static PATTERNS: Pool<(String, bool), Pattern> = LazyLock::new(Mutex::default);
    let key = (source.to_owned(), is_regex);
    if let Some(known) = lock(&PATTERNS).get(&key) {
        return Ok(**known);
    }
    let summary = if is_regex { PatternSummary::of_regex(source) } else { PatternSummary::of_expression(source) };
    let PatternSummary { skeleton, variants, parameters, .. } = summary.map_err(|error| error.to_string())?;
    let pattern = Pattern {
        source: text(source),
        is_regex,
        skeleton: text(&skeleton),
        variants: texts(&variants),
        parameters: texts(&parameters),
    };
    Ok(*kept(&PATTERNS, key, pattern))
}

/// The same for the same name.
pub fn function_id(name: &str) -> FunctionId {
    FunctionId::Described(text(name).as_ptr().addr())
}

/// Equal definitions get the same address. They have no file or line, so that moving one changes no table.
pub fn step(step: StepDefinition) -> &'static StepDefinition {
    static STEPS: Pool<String, StepDefinition> = LazyLock::new(Mutex::default);
    let StepDefinition { keyword, pattern: Pattern { source, is_regex, .. }, function_id, within, .. } = step;
    // The texts are interned, so their addresses stand for them.
    let texts = (source.as_ptr(), step.doc.as_ptr(), step.signature.as_ptr(), std::ptr::from_ref(step.checking));
    kept(&STEPS, format!("{:?}", (keyword, is_regex, function_id, within, texts)), step)
}

/// It lacks the names of the parameters, which only a run needs.
pub fn checking(unchecked: Option<Unchecked>, has_empty_body: bool) -> &'static Checking {
    static CHECKINGS: Pool<String, Checking> = LazyLock::new(Mutex::default);
    let names = unchecked.map(|unchecked| unchecked.parameters);
    let is_unchecked = matches!(names, Some(None));
    let names: Vec<_> = names.iter().flatten().flatten().map(ToString::to_string).collect();
    let checking = Checking { is_unchecked, unchecked: texts(&names), has_empty_body, ..Checking::NONE };
    kept(&CHECKINGS, format!("{checking:?}"), checking)
}

pub fn parameter(kind: ParameterType) -> &'static ParameterType {
    static TYPES: Pool<[Text; 5], ParameterType> = LazyLock::new(Mutex::default);
    kept(&TYPES, [kind.name, kind.regex, kind.description, kind.type_name, kind.place.module], kind)
}

fn kept<Key: Eq + Hash, Value>(pool: &Pool<Key, Value>, key: Key, value: Value) -> &'static Value {
    lock(pool).entry(key).or_insert_with(|| Box::leak(Box::new(value)))
}
