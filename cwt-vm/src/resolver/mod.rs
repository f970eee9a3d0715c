//! Finds the definition for a step's text, at compile time.

mod index;
mod keys;
mod matcher;
mod translate;

use std::sync::{Arc, OnceLock};

use cwt_core::definition::Keyword;
use cwt_core::plan::{Match, Resolution};
use cwt_core::step_table::{Captures, DefinitionId, StepTable};

use self::index::Index;
pub(crate) use self::index::Scratch;
use self::matcher::{Matcher, Verdict};
use self::translate::Translator;

/// A step table, indexed for the compiler.
pub struct Resolver {
    /// The definitions.
    pub table: Arc<StepTable>,
    index: Index,
    translator: Translator,
    /// For each definition once it is tried: its matcher, or `None` if only a regex will do.
    matchers: Vec<OnceLock<Option<Matcher>>>,
}

impl Resolver {
    /// Indexes the table. No pattern is parsed until a step may match it.
    pub fn new(table: Arc<StepTable>) -> Self {
        let matchers = table.steps.iter().map(|_| OnceLock::new()).collect();
        Self { index: Index::new(&table), translator: Translator::default(), matchers, table }
    }

    /// What answers this text under this keyword.
    pub fn resolve(&self, text: &str, keyword: Option<Keyword>) -> Resolution {
        self.resolve_with(&mut Scratch::default(), text, keyword)
    }

    pub(crate) fn resolve_with(&self, scratch: &mut Scratch, text: &str, keyword: Option<Keyword>) -> Resolution {
        let mut only = None;
        let mut all = Vec::new();
        let mut barred = None;
        for &id in self.index.candidates(text, scratch) {
            let Some(captures) = self.captures(id, text) else { continue };
            if matches!(
                (keyword, self.table.step(id).keyword),
                (Some(Keyword::Then), Some(Keyword::Given | Keyword::When))
            ) {
                barred.get_or_insert(id);
            } else if let Some(earlier) = only.replace(Match { definition: id, captures }) {
                all.push(earlier);
            }
        }
        match only {
            None => Resolution::Undefined { barred },
            Some(found) if all.is_empty() => Resolution::Defined(found),
            Some(last) => {
                all.push(last);
                self.choose(all, keyword)
            }
        }
    }

    fn choose(&self, mut all: Vec<Match>, keyword: Option<Keyword>) -> Resolution {
        let is_own = |found: &Match| keyword.is_some() && self.table.step(found.definition).keyword == keyword;
        if all.iter().any(is_own) {
            all.retain(is_own);
        }
        let mut functions = Vec::new();
        all.retain(|found| {
            let function = self.table.step(found.definition).function_id;
            let is_new = !functions.contains(&function);
            functions.push(function);
            is_new
        });
        if all.len() == 1 { Resolution::Defined(all.remove(0)) } else { Resolution::Ambiguous(all.into()) }
    }

    /// Whether a definition matches that spells out enough of the text to be no accident.
    pub fn matches_closely(&self, text: &str) -> bool {
        self.index.candidates(text, &mut Scratch::default()).iter().any(|&id| {
            let fixed = self.table.step(id).pattern.fixed_length();
            (fixed >= 8 || (fixed >= 2 && 3 * fixed >= text.len())) && self.captures(id, text).is_some()
        })
    }

    fn captures(&self, id: DefinitionId, text: &str) -> Option<Captures> {
        let translate = || self.translator.matcher(&self.table.step(id).pattern, &self.table);
        let matcher = self.matchers[id.0 as usize].get_or_init(translate);
        match matcher.as_ref().map(|matcher| matcher.run(text)) {
            Some(Verdict::Match(captures)) => Some(captures),
            Some(Verdict::NoMatch) => None,
            Some(Verdict::GaveUp) | None => self.table.regex_captures(id, text),
        }
    }
}
