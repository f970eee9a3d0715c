//! The texts that a pattern stands for, for completion and renaming to write.

use cwt_core::definition::Pattern;
use cwt_core::step_table::StepTable;
use cwt_patterns::expression::{self, Piece};
use regex_syntax::hir::{Class, Hir, HirKind};

const MAX_CHOICES: usize = 256;
/// A class of more characters than this stands for a kind of character, and is no list of choices.
const MAX_CLASS: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// Any one of these texts.
    Words(Vec<String>),
    /// An argument, with its parameter type's name unless it is a regex's group, and its values if they are few.
    Argument { name: Option<String>, values: Vec<String> },
    /// A piece of a regex whose texts cannot be listed, such as `\s+`.
    Open(Hir),
}

pub fn parts(pattern: &Pattern, table: &StepTable) -> Vec<Part> {
    if !pattern.is_regex {
        let pieces = expression::parse(pattern.source).unwrap_or_default();
        let part = |piece: &Piece| match piece {
            Piece::Parameter(name) => {
                // A plain enum matches in any case, and its words are best written as they are given.
                let regex = table.parameter_regex(name).unwrap_or_default().replacen("(?i:", "(?:", 1);
                let values = cwt_patterns::regex::parse(&regex).ok().and_then(|hir| texts(&hir));
                Part::Argument { name: Some(name.clone()), values: values.unwrap_or_default() }
            }
            _ => Part::Words(piece_texts(piece)),
        };
        return pieces.iter().map(part).collect();
    }
    let Ok(hir) = cwt_patterns::regex::parse(pattern.source) else { return Vec::new() };
    let part = |hir: &Hir| match (hir.kind(), texts(hir)) {
        (HirKind::Capture(_), values) => Part::Argument { name: None, values: values.unwrap_or_default() },
        (_, Some(texts)) if hir.properties().explicit_captures_len() == 0 => Part::Words(texts),
        _ => Part::Open(hir.clone()),
    };
    match hir.kind() {
        HirKind::Concat(all) => all.iter().map(part).collect(),
        _ => vec![part(&hir)],
    }
}

/// Every text of some parts in a row, unless one is no list of words or there are too many.
pub fn spellings(parts: &[Part]) -> Option<Vec<String>> {
    product(parts.iter().map(|part| if let Part::Words(words) = part { Some(words.clone()) } else { None }))
}

/// The new wording that makes the same choices as `written` makes among the old parts, as `things` does for `items`.
///
/// A function may read which alternative its step has, so one is kept if it can be, and never becomes another.
pub fn choose(written: &str, old: &[Part], new: Vec<String>) -> Result<String, String> {
    let all_old = spellings(old).unwrap_or_default();
    let position = all_old.iter().position(|it| it == written);
    let counterpart = position.filter(|_| all_old.len() == new.len());
    let mut candidates: Vec<_> = new.into_iter().enumerate().collect();
    for (word, alternatives) in position.map(|position| alternatives_at(old, position)).unwrap_or_default() {
        if candidates.iter().any(|(_, text)| has_word(text, word)) {
            candidates.retain(|(_, text)| has_word(text, word));
        } else {
            candidates.retain(|(_, text)| counterpart.is_some() && !alternatives.iter().any(|it| has_word(text, it)));
        }
        if candidates.is_empty() {
            return Err(format!("the new pattern has no alternative of its own for `{word}`"));
        }
    }
    let distance =
        |(at, text): &(usize, String)| (text != written, Some(*at) != counterpart, strsim::levenshtein(written, text));
    Ok(candidates.into_iter().min_by_key(distance).map(|(_, text)| text).unwrap_or_default())
}

/// For each alternation, the word that the spelling at this position has, and all its words. Optional text is none.
fn alternatives_at(parts: &[Part], mut position: usize) -> Vec<(&str, &[String])> {
    let mut chosen = Vec::new();
    for part in parts.iter().rev() {
        let Part::Words(words) = part else { continue };
        if words.len() > 1 && !words.iter().any(String::is_empty) {
            chosen.push((&*words[position % words.len()], &words[..]));
        }
        position /= words.len();
    }
    chosen
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

fn piece_texts(piece: &Piece) -> Vec<String> {
    match piece {
        Piece::Text(text) | Piece::Parameter(text) => vec![text.clone()],
        Piece::Optional(text) => vec![String::new(), text.clone()],
        Piece::Alternation(choices) => {
            let texts = |pieces: &Vec<Piece>| product(pieces.iter().map(|piece| Some(piece_texts(piece))));
            choices.iter().filter_map(texts).flatten().collect()
        }
    }
}

fn texts(hir: &Hir) -> Option<Vec<String>> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => Some(vec![String::new()]),
        HirKind::Literal(literal) => Some(vec![String::from_utf8_lossy(&literal.0).into_owned()]),
        HirKind::Class(Class::Unicode(class)) => {
            let chars = class.iter().flat_map(|range| range.start()..=range.end()).take(MAX_CLASS + 1);
            Some(chars.map(String::from).collect::<Vec<_>>()).filter(|chars| (1..=MAX_CLASS).contains(&chars.len()))
        }
        HirKind::Repetition(it) if (it.min, it.max) == (0, Some(1)) => {
            Some([vec![String::new()], texts(&it.sub)?].concat())
        }
        HirKind::Capture(group) => texts(&group.sub),
        HirKind::Concat(all) => product(all.iter().map(texts)),
        HirKind::Alternation(all) => Some(all.iter().map(texts).collect::<Option<Vec<_>>>()?.concat()),
        HirKind::Class(_) | HirKind::Repetition(_) => None,
    }
}

fn product(mut lists: impl Iterator<Item = Option<Vec<String>>>) -> Option<Vec<String>> {
    lists.try_fold(vec![String::new()], |starts, ends| {
        let ends = ends.filter(|ends| starts.len() * ends.len() <= MAX_CHOICES)?;
        Some(starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).collect())
    })
}
