//! Reads a line as the step or heading that it nearly is.

use std::collections::BTreeSet;

use super::{Dialect, Heading, KeywordType};
use crate::diagnostic::Diagnostic;

/// English words and names that are one slip from `Given`, `When` or `Then`, and may start a sentence.
const ENGLISH_WORDS: [&str; 13] =
    ["chen", "give", "gives", "hen", "teen", "ten", "than", "the", "them", "they", "thin", "wen", "wren"];

/// The marks that Markdown puts around a word to make it stand out.
pub const EMPHASIS: [char; 3] = ['*', '_', '`'];

/// How a line differs from a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slip {
    /// It is a step, in a place where none may stand.
    None,
    /// A colon, a tab or another kind of space follows the keyword, or the keyword is misspelt
    /// in a way that prose is not.
    Unlikely,
    /// It could be an ordinary word: `and`, `The`.
    Plausible,
}

/// A line read as a step.
#[derive(Debug)]
pub struct NearStep<'t> {
    pub keyword: &'static str,
    pub meaning: KeywordType,
    pub slip: Slip,
    /// The would-be text of the step.
    pub rest: &'t str,
}

/// A line read as a heading.
#[derive(Debug)]
pub struct NearHeading {
    pub keyword: &'static str,
    pub heading: Heading,
    pub has_colon: bool,
    /// Whether nothing is wrong with it but its place.
    pub is_exact: bool,
    /// How many bytes the would-be keyword and its colon take.
    length: usize,
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ':' | '：' | ',' | ';' | '\u{200b}')
}

/// The ways to split `text` into a beginning about as long as `keyword` and the rest, each with
/// the number of slips between that beginning and the keyword, case aside.
fn beginnings<'t>(text: &'t str, keyword: &str, slack: usize) -> impl Iterator<Item = (usize, &'t str, &'t str)> {
    let wanted = keyword.to_lowercase();
    let length = keyword.chars().count();
    let ends = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let splits = ends.take(length + slack + 1).skip(length.saturating_sub(slack).max(1)).map(|end| text.split_at(end));
    // Scripts that put spaces between words must have one here too.
    let spaced = keyword.chars().all(|c| c < '\u{e00}' || ('\u{1e00}'..'\u{2000}').contains(&c));
    let at_word_end = move |(head, rest): &(&str, &str)| {
        !spaced || head.ends_with('\'') || head.ends_with('’') || !rest.starts_with(char::is_alphanumeric)
    };
    splits.filter(|(head, _)| !head.ends_with(is_separator)).filter(at_word_end).filter_map(move |(head, rest)| {
        let slips = strsim::osa_distance(&head.to_lowercase(), &wanted);
        (slips <= slack).then_some((slips, head, rest))
    })
}

/// Every reading of `text` as a step, the likeliest first.
pub fn near_steps<'t>(dialect: &Dialect, text: &'t str) -> Vec<NearStep<'t>> {
    if let Some((keyword, meaning)) = dialect.step_at(text) {
        return vec![NearStep { keyword, meaning, slip: Slip::None, rest: text[keyword.len()..].trim() }];
    }
    let mut readings = Vec::new();
    for &(keyword, meaning) in &dialect.steps {
        let word = keyword.trim_end();
        let length = word.chars().count();
        let slack = usize::from(length > 1) + usize::from(length > 7);
        for (slips, head, rest) in beginnings(text, word, slack) {
            let slip = judge(dialect, word, meaning, head, rest);
            readings.push((
                slips,
                NearStep {
                    keyword,
                    meaning,
                    slip,
                    rest: rest.trim_start_matches(|c| is_separator(c) || EMPHASIS.contains(&c)).trim_end(),
                },
            ));
        }
        if let Some(rest) = text.strip_prefix(word) {
            readings.push((1, NearStep { keyword, meaning, slip: Slip::Plausible, rest: rest.trim() }));
        }
    }
    readings.sort_by_key(|(slips, _)| *slips);
    readings.into_iter().map(|(_, reading)| reading).collect()
}

/// Whether prose might start with `head`, which is `keyword` or nearly that.
fn judge(dialect: &Dialect, keyword: &str, meaning: KeywordType, head: &str, rest: &str) -> Slip {
    let typed = head.to_lowercase();
    let meant = keyword.to_lowercase();
    let is_english = dialect.code == "en";
    let is_unlikely = match meaning {
        KeywordType::Unknown => false,
        _ if rest.starts_with(',') => false,
        _ if typed == meant => {
            let is_lower_case_word = head != keyword && head.starts_with(char::is_lowercase) && rest.starts_with(' ');
            !is_lower_case_word || (is_english && meaning != KeywordType::Conjunction)
        }
        // They are short, so many words are near them, and a first step is hardly ever one.
        KeywordType::Conjunction => false,
        _ if is_english => !ENGLISH_WORDS.contains(&typed.as_str()),
        _ => is_slip_of_the_fingers(&typed, &meant),
    };
    if is_unlikely { Slip::Unlikely } else { Slip::Plausible }
}

/// Letters swapped, doubled, or dropped from a long word. One letter for another often makes a
/// real word, as `Cuanto` for `Cuando`, and we have no list of them but for English.
fn is_slip_of_the_fingers(typed: &str, meant: &str) -> bool {
    let letters = |word: &str| word.chars().collect::<BTreeSet<_>>();
    let typed_length = typed.chars().count();
    let length = meant.chars().count();
    typed.chars().next() == meant.chars().next()
        && if typed_length < length { length >= 5 } else { letters(typed) == letters(meant) }
}

/// Whether the word is two slips from the first word of a step keyword, or is one in some other language.
pub fn is_keyword_like(dialect: &Dialect, word: &str) -> bool {
    let is_near = |keyword: &str| {
        keyword.len() > 4
            && word.len() < 30
            && strsim::osa_distance(word, keyword.split(' ').next().unwrap_or(keyword)) <= 2
    };
    let is_keyword_of =
        |other: &Dialect| other.steps.iter().any(|(keyword, _)| keyword.len() > 4 && keyword.trim_end() == word);
    dialect.steps.iter().any(|(keyword, _)| is_near(keyword))
        || Dialect::codes().filter_map(Dialect::named).any(is_keyword_of)
}

/// The likeliest reading of `text` as a heading.
pub fn near_heading(dialect: &Dialect, text: &str) -> Option<NearHeading> {
    let readings = dialect.headings.iter().flat_map(|&(keyword, heading)| {
        let length = keyword.chars().count();
        beginnings(text, keyword, usize::from(length > 1) + usize::from(length > 5)).map(move |(slips, head, rest)| {
            let has_colon = rest.trim_start().starts_with([':', '：', ';']);
            let is_exact = head == keyword && rest.starts_with(':');
            let name = if has_colon { rest.trim_start().trim_start_matches([':', '：', ';']) } else { rest };
            let near = NearHeading { keyword, heading, has_colon, is_exact, length: text.len() - name.len() };
            ((!has_colon, slips, usize::MAX - length), near)
        })
    });
    readings.min_by_key(|(rank, _)| *rank).map(|(_, reading)| reading)
}

/// How to mend a line that was meant to start with this step keyword, and may look as if it does.
pub fn step_advice(text: &str, keyword: &str, meant: &str) -> String {
    match text.strip_prefix(keyword.trim_end()).and_then(|rest| rest.chars().next()) {
        Some(space) if space.is_whitespace() || space == '\u{200b}' => {
            format!("a plain space must follow `{}`, and this is U+{:04X}", keyword.trim_end(), u32::from(space))
        }
        _ => format!("did you mean `{}`?", meant.trim_end()),
    }
}

/// How to mend a line that the grammar rejects, if it nearly starts with a keyword.
pub fn keyword_advice(dialect: &Dialect, text: &str) -> Option<String> {
    if let Some(heading) = near_heading(dialect, text).filter(|heading| !heading.is_exact) {
        return Some(format!("did you mean `{}:`?", heading.keyword));
    }
    let step = near_steps(dialect, text).into_iter().find(|step| step.slip != Slip::None)?;
    Some(step_advice(text, step.keyword, step.keyword))
}

/// Gives a problem the fix for a line that starts with a misspelt heading keyword, if it does.
pub fn with_heading_fix(problem: Diagnostic, dialect: &Dialect, text: &str) -> Diagnostic {
    match near_heading(dialect, text).filter(|heading| !heading.is_exact) {
        Some(heading) => problem.replacing(&text[..heading.length], format!("{}:", heading.keyword)),
        None => problem,
    }
}

/// Gives a problem the fix for a line that starts with a misspelt step keyword, if it does.
pub fn with_step_fix(problem: Diagnostic, dialect: &Dialect, text: &str) -> Diagnostic {
    let step = near_steps(dialect, text).into_iter().find(|step| step.slip != Slip::None);
    match step.and_then(|step| Some((text.trim_end().strip_suffix(step.rest)?, step.keyword))) {
        Some((typed, keyword)) => problem.replacing(typed, keyword),
        None => problem,
    }
}
