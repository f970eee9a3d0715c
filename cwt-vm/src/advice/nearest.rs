//! The definition that an undefined step was meant for.
//!
//! Likeness proves little, since a suite's steps are all alike. So a definition is named only if a small repair of the
//! step makes it match, and no other definition is as near.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::Resolver;
use cwt_core::definition::Keyword;
use cwt_core::plan::Resolution;
use cwt_core::step_table::DefinitionId;
use cwt_patterns::HOLE;
use regex::Regex;

const MAX_WORDS: usize = 60;
/// A step that has another word than a definition must share this many with it, arguments included.
const MIN_SHARED_WORDS: usize = 3;
/// Different words with an ending this long in common are likely to be opposites, as `increase` and `decrease` are.
const OPPOSITES_ENDING: usize = 4;
const ARTICLES: [&str; 3] = ["a", "an", "the"];
const NEGATIONS: [&str; 5] = ["no", "not", "never", "cannot", "without"];

/// What it takes to make a step match, the smaller repair first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Repair {
    /// Spelling, letter case, punctuation, spaces or an article.
    Slip,
    /// Another word in one place.
    Rewording,
}

/// The words of one definition.
struct Candidate {
    id: DefinitionId,
    /// The words that every match has, as [`plain`] gives them.
    required: Vec<String>,
    /// The words of all its wordings, as they are written.
    words: Vec<String>,
    /// The punctuation that it ends with.
    ending: String,
}

/// Finds nearest definitions. Each search looks at every definition.
pub struct Nearest<'r> {
    resolver: &'r Resolver,
    candidates: Vec<Candidate>,
    /// The plain words of all definitions.
    vocabulary: BTreeSet<String>,
}

impl<'r> Nearest<'r> {
    /// `wordings` has example texts for each of the resolver's definitions.
    pub fn new(resolver: &'r Resolver, wordings: &[Vec<String>]) -> Self {
        let candidate = |(id, wordings): (DefinitionId, &Vec<String>)| {
            let skeleton = resolver.table.step(id).pattern.skeleton;
            let fixed = skeleton.split_whitespace().filter(|word| !word.contains([HOLE, '"']));
            let mut words: Vec<_> = wordings.iter().flat_map(|text| text.split_whitespace()).collect();
            words.retain(|word| is_prose(word));
            words.sort();
            words.dedup();
            Candidate {
                id,
                required: fixed.filter(|word| is_prose(word)).map(plain).collect(),
                words: words.into_iter().map(String::from).collect(),
                ending: skeleton[without_ending(skeleton).len()..].to_owned(),
            }
        };
        let candidates: Vec<_> = resolver.table.step_ids().zip(wordings).map(candidate).collect();
        let vocabulary = candidates.iter().flat_map(|candidate| &candidate.words).map(|word| plain(word)).collect();
        Self { resolver, candidates, vocabulary }
    }

    /// The definition that this step was meant for, if there is good reason to name one.
    pub fn find(&self, text: &str, keyword: Option<Keyword>) -> Option<DefinitionId> {
        self.search(text, keyword).map(|(id, _)| id)
    }

    /// The step's text, repaired so that the definition which [`find`](Self::find) names answers it.
    pub fn mended(&self, text: &str, keyword: Option<Keyword>) -> Option<String> {
        self.search(text, keyword).map(|(_, mended)| mended)
    }

    fn search(&self, text: &str, keyword: Option<Keyword>) -> Option<(DefinitionId, String)> {
        static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[^"]*"\S*|\S+"#).expect("the regex is valid"));
        let words: Vec<_> = WORD.find_iter(text).map(|word| word.as_str()).take(MAX_WORDS + 1).collect();
        if words.len() > MAX_WORDS {
            return None;
        }
        let step = Step { plain: words.iter().map(|word| plain(word)).collect(), words, keyword };
        let repairs =
            self.candidates.iter().filter_map(|candidate| Some((self.repair(&step, candidate)?, candidate.id)));
        let repairs: Vec<_> = repairs.map(|((repair, mended), id)| (repair, id, mended)).collect();
        let (least, id, mended) = repairs.iter().min()?;
        let function = |id| self.resolver.table.step(id).function_id;
        let is_alone = repairs.iter().all(|(repair, other, _)| repair > least || function(*other) == function(*id));
        is_alone.then(|| (*id, mended.clone()))
    }

    fn repair(&self, step: &Step<'_>, candidate: &Candidate) -> Option<(Repair, String)> {
        let mut missing: Vec<_> = candidate.required.iter().collect();
        for word in &step.plain {
            missing.iter().position(|required| *required == word).map(|at| missing.swap_remove(at));
        }
        if missing.len() > 2 {
            return None;
        }
        let fits = |words: &[&str]| self.answered(candidate, &words.join(" "), step.keyword);
        // A command goes in backticks, where all other text goes in quotes.
        if let Some(mended) = self.answered(candidate, &step.words.join(" ").replace('"', "`"), step.keyword) {
            return Some((Repair::Slip, mended));
        }
        let respelt: Vec<_> = step.words.iter().map(|word| candidate.respell(word)).collect();
        if let Some(mended) = fits(&respelt).or_else(|| with_other_articles(&respelt).find_map(|words| fits(&words))) {
            return Some((Repair::Slip, mended));
        }
        let is_shared = |word: &&&str| !is_prose(word) || candidate.words.iter().any(|own| own == **word);
        let replacements: Vec<_> = match missing[..] {
            [] => candidate.words.iter().filter(|word| !candidate.required.contains(&plain(word))).collect(),
            [wanted] => candidate.words.iter().filter(|word| plain(word) == *wanted).collect(),
            _ => return None,
        };
        let reworded = |at: usize| {
            let shared = step.words[..at].iter().chain(&step.words[at + 1..]).filter(is_shared).count();
            let fits_with = |word: &str| fits(&[&step.words[..at], &[word], &step.words[at + 1..]].concat());
            let words = replacements.iter().filter(|_| shared >= MIN_SHARED_WORDS && is_prose(step.words[at]));
            words.filter(|word| self.may_mean(&step.plain[at], &plain(word))).find_map(|word| fits_with(word))
        };
        Some((Repair::Rewording, (0..step.words.len()).find_map(reworded)?))
    }

    /// Whether a step's word may stand for a definition's. One that some definition has means a thing of its own.
    fn may_mean(&self, written: &str, defined: &str) -> bool {
        let common_ending = written.chars().rev().zip(defined.chars().rev()).take_while(|(left, right)| left == right);
        !self.vocabulary.contains(written)
            && common_ending.count() < OPPOSITES_ENDING
            && !is_negation(written)
            && !is_negation(defined)
    }

    /// The text, with its own ending or the definition's, if the definition answers it.
    fn answered(&self, candidate: &Candidate, text: &str, keyword: Option<Keyword>) -> Option<String> {
        let answers = |text: &str| matches!(self.resolver.resolve(text, keyword), Resolution::Defined(found) if found.definition == candidate.id);
        [text.to_owned(), format!("{}{}", without_ending(text), candidate.ending)]
            .into_iter()
            .find(|text| answers(text))
    }
}

/// An undefined step, cut into words. A quoted string is one word.
struct Step<'t> {
    words: Vec<&'t str>,
    plain: Vec<String>,
    keyword: Option<Keyword>,
}

impl Candidate {
    /// The word as this definition spells it, if that is at most one letter away.
    fn respell<'w>(&'w self, word: &'w str) -> &'w str {
        if !is_prose(word) || self.words.iter().any(|own| own == word) {
            return word;
        }
        let written = plain(word);
        let distance = |own: &'w String| {
            let defined = plain(own);
            // Among the shortest words one letter makes another word, as in `on` and `in`.
            let is_long = written.chars().count().max(defined.chars().count()) > 2;
            let allowed = usize::from(is_long && !is_negation(&written));
            let is_possible = written.chars().count().abs_diff(defined.chars().count()) <= allowed;
            is_possible.then(|| (strsim::osa_distance(&written, &defined), own)).filter(|(edits, _)| *edits <= allowed)
        };
        self.words.iter().filter_map(distance).min().map_or(word, |(_, own)| own)
    }
}

/// The words with one article left out, exchanged or put in.
fn with_other_articles<'w>(words: &[&'w str]) -> impl Iterator<Item = Vec<&'w str>> {
    (0..words.len()).flat_map(move |at| {
        let rest = &words[at + usize::from(ARTICLES.contains(&words[at]))..];
        let choices = ARTICLES.map(Some).into_iter().chain((at + rest.len() < words.len()).then_some(None));
        choices.map(move |article| [&words[..at], article.as_slice(), rest].concat())
    })
}

/// Whether it is a word of the sentence, and no number or quoted string.
fn is_prose(word: &str) -> bool {
    word.contains(char::is_alphabetic)
        && !word.starts_with('\'')
        && !word.contains(|c: char| c == '"' || c.is_numeric())
}

fn is_negation(word: &str) -> bool {
    NEGATIONS.contains(&word) || word.ends_with("n't")
}

/// The word in small letters, and without the punctuation around it.
fn plain(word: &str) -> String {
    word.trim_matches(|c: char| c.is_ascii_punctuation() && c != '"').to_lowercase()
}

fn without_ending(text: &str) -> &str {
    text.trim_end_matches(['.', ':', '!', '?'])
}
