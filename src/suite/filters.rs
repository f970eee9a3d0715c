//! The words that filter tests by name, and what to say about one that selects nothing.

use std::collections::HashMap;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_plan::names::{file_of_test, has_ide_spelling, name_for_ide};
use cwt_project::options::Options;

use super::find::Found;

/// Matches test names against words, and remembers which words have selected something.
pub struct NameFilter<'a> {
    /// For each word, whether it has selected a test.
    words: HashMap<&'a str, bool>,
    is_exact: bool,
    /// A word that starts with one of these fits only the start of a name, so `lib::` is no part of `stdlib::`.
    suite_prefixes: &'a [String],
    /// Whether some word is spelled as IDEs are told names.
    has_ide_spelling: bool,
}

impl<'a> NameFilter<'a> {
    pub fn new(words: &'a [String], is_exact: bool, suite_prefixes: &'a [String]) -> Self {
        let has_ide_spelling = words.iter().any(|word| has_ide_spelling(word));
        Self {
            words: words.iter().map(|word| (word.as_str(), false)).collect(),
            is_exact,
            suite_prefixes,
            has_ide_spelling,
        }
    }

    /// Whether a word fits the name. If the test `is_selectable`, each such word has selected something.
    pub fn matches(&mut self, name: &str, is_selectable: bool) -> bool {
        let for_ide = self.has_ide_spelling.then(|| name_for_ide(name));
        let mut is_match = false;
        let mut mark = |has_selected: &mut bool| {
            is_match = true;
            *has_selected |= is_selectable;
        };
        for spelling in [Some(name), for_ide.as_deref()].into_iter().flatten() {
            if !self.is_exact {
                let is_anchored = |word: &str| self.suite_prefixes.iter().any(|prefix| word.starts_with(prefix));
                let fits = |word| if is_anchored(word) { spelling.starts_with(word) } else { spelling.contains(word) };
                self.words.iter_mut().filter(|(word, _)| fits(word)).for_each(|(_, flag)| mark(flag));
            } else if let Some(flag) = self.words.get_mut(spelling) {
                mark(flag);
            }
        }
        is_match
    }

    pub fn has_selected(&self, word: &str) -> bool {
        self.words.get(word) == Some(&true)
    }
}

/// The error for a word that selects nothing. There is none if the word may be meant for another test binary, as
/// `foo` in `cargo test foo` may be.
pub fn stray_word(word: &str, found: &Found, options: &Options) -> Option<Diagnostic> {
    let shown = clip(word);
    let is_tag = word.split_whitespace().any(|part| part.trim_start_matches(['(', '~', '!']).starts_with('@'));
    let among = options.among(&found.paths, &["exclude", "tags", "name", "failed"]);
    let is_operator = matches!(word, "and" | "or" | "xor" | "not");
    let follows_tags = options.cwt_flags_given.contains(&"tags");
    let help = if options.exact && file_of_test(word).is_some() {
        let message = format!("no selected test is named `{word}`{among}; --list shows the names");
        return Some(Diagnostic::error(message).help(options.help_if_empty()));
    } else if follows_tags && (is_tag || is_operator) {
        "quote the whole tag expression, as in -t '@web and not @slow'".to_owned()
    } else if is_tag {
        format!("to select by tags, use -t '{shown}'")
    } else if found.paths.is_empty() && options.cwt_flags_given.is_empty() {
        return None;
    } else {
        format!("--list shows the names; {}", options.help_if_empty())
    };
    Some(
        Diagnostic::error(format!("`{shown}` is taken as a filter on test names, and selects nothing{among}"))
            .help(help),
    )
}
