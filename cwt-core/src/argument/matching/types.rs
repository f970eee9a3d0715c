//! The regexes behind `${name:type}`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use cwt_patterns::parameter::BUILT_IN;
use regex::{Regex, RegexBuilder};

use crate::argument::names;
use crate::definition::ParameterType;
use crate::exec::Notes;
use crate::lock;
use crate::overhead::off_the_clock;

/// What only patterns know, unless the user has a type of that name.
const FOR_PATTERNS: [(&str, &str); 3] = [
    ("uuid", "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"),
    ("date", "[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])"),
    (
        "timestamp",
        concat!(
            "[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])[Tt ]",
            r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:(?:[0-5][0-9]|60)(?:\.[0-9]+)?(?:[Zz]|[-+][0-9]{2}(?::?[0-9]{2})?)?"
        ),
    ),
];

/// A regex may hold a variable's value, so there is no end to them.
const MAX_CACHED: usize = 1000;

/// The regex of the parameter type with this name.
pub fn regex_of(name: &str) -> Result<String, String> {
    if let Some((_, regex, _)) = BUILT_IN.iter().find(|(known, ..)| *known == name) {
        // Steps take only `1E3`, as in Cucumber, but programs print `1e3`.
        return Ok(regex.replace("(?:E", "(?:[Ee]"));
    }
    // Two suites may each have a type of one name, so the scenario's own come first.
    let own = Notes::current().and_then(|notes| notes.table.parameter_regex(name));
    let linked = inventory::iter::<ParameterType>().map(|kind| (kind.name, kind.regex));
    let others: Vec<_> = linked.chain(FOR_PATTERNS).collect();
    let found = own.or_else(|| others.iter().find(|(known, _)| *known == name).map(|(_, regex)| *regex));
    found.map(String::from).ok_or_else(|| {
        let usual = ["int", "float", "word", "string"].into_iter();
        let known: Vec<_> = usual.chain(others.iter().map(|(name, _)| *name)).collect();
        format!("there is no parameter type `{name}`; {}", names::choices(name, "types", &known))
    })
}

/// Compiling takes a millisecond when unoptimized, so each regex is kept.
pub fn compiled(source: &str) -> Arc<Regex> {
    static CACHE: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    if let Some(regex) = lock(&CACHE).get(source) {
        return Arc::clone(regex);
    }
    let regex = off_the_clock(|| RegexBuilder::new(source).size_limit(usize::MAX).build());
    let regex = Arc::new(regex.expect("each parameter type's regex has been checked"));
    let mut cache = lock(&CACHE);
    if cache.len() == MAX_CACHED {
        cache.clear();
    }
    cache.insert(source.to_owned(), Arc::clone(&regex));
    regex
}
