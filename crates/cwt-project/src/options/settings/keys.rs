//! Which flags are keys of a profile, and what to say about a word that is none.

use cwt_core::diagnostic::{Diagnostic, clip};

use crate::options::flags::{Flag, all_flags, flag_named};

/// What other test runners call some of the keys.
const SYNONYMS: [(&str, &str); 9] = [
    ("features", "paths"),
    ("lock", "locks"),
    ("retries", "retry"),
    ("threads", "test-threads"),
    ("jobs", "test-threads"),
    ("parallel", "test-threads"),
    ("concurrency", "test-threads"),
    ("slow-timeout", "slow"),
    ("nocapture", "no-capture"),
];

pub fn flag_for(key: &str) -> Result<&'static Flag, Diagnostic> {
    let refuse = |help: String| Diagnostic::error(format!("`{}` is no key of a profile", clip(key))).help(help);
    let negated = key.strip_prefix("no-").and_then(flag_named).filter(|flag| flag.is_key());
    match (flag_named(key), negated) {
        (Some(flag), _) if flag.is_key() => Ok(flag),
        (Some(flag), _) if !flag.help.is_empty() => {
            Err(refuse(format!("it is for one command only, so pass --{key} on the command line")))
        }
        (_, Some(flag)) => Err(refuse(format!("write `{} = false`", flag.long))),
        _ => Err(refuse(match meant_key(key) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "the keys are the long flags, which --help lists".to_owned(),
        })),
    }
}

fn meant_key(word: &str) -> Option<&'static str> {
    let synonym = SYNONYMS.iter().find(|(other, _)| *other == word).map(|(_, key)| *key);
    synonym.or_else(|| {
        nearest(
            word.trim_start_matches('-'),
            &all_flags().filter(|flag| flag.is_key()).map(|flag| flag.long).collect::<Vec<_>>(),
        )
    })
}

/// The name that a word is probably a misspelling of.
pub fn nearest<'a>(word: &str, names: &[&'a str]) -> Option<&'a str> {
    let word = clip(word).to_lowercase();
    let distance = |name: &&str| strsim::osa_distance(&word, &name.to_lowercase());
    names.iter().copied().min_by_key(distance).filter(|name| distance(name) <= name.len().div_ceil(4))
}
