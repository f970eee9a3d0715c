//! Example texts that each definition matches.

use std::collections::BTreeMap;

use cwt_core::definition::Pattern;
use cwt_core::step_table::StepTable;
use cwt_patterns::expression::{self, Piece};
use regex_syntax::hir::{Class, Hir, HirKind};

const MAX_WORDINGS: usize = 64;
/// A regex may ask for a huge number of repetitions, and no step is like that.
const MAX_REPEATS: u32 = 100;

/// For each definition of the table, texts that it matches. Every alternative and every optional part of its pattern
/// is in one of them, but not every combination.
pub fn wordings(table: &StepTable) -> Vec<Vec<String>> {
    let mut writer = Writer { table, parameters: BTreeMap::new() };
    table.steps.iter().map(|step| writer.pattern(&step.pattern)).collect()
}

struct Writer<'t> {
    table: &'t StepTable,
    /// The wordings of each parameter type that has been met.
    parameters: BTreeMap<String, Vec<String>>,
}

impl Writer<'_> {
    fn pattern(&mut self, pattern: &Pattern) -> Vec<String> {
        if pattern.is_regex {
            return regex_source(pattern.source);
        }
        self.pieces(&expression::parse(pattern.source).expect("the attribute has checked its pattern"))
    }

    fn pieces(&mut self, pieces: &[Piece]) -> Vec<String> {
        let parts: Vec<_> = pieces.iter().map(|piece| self.piece(piece)).collect();
        sequence(&parts)
    }

    fn piece(&mut self, piece: &Piece) -> Vec<String> {
        match piece {
            Piece::Text(text) => vec![text.clone()],
            Piece::Optional(text) => vec![text.clone(), String::new()],
            Piece::Alternation(alternatives) => alternatives.iter().flat_map(|one| self.pieces(one)).collect(),
            Piece::Parameter(name) => {
                let write = || regex_source(self.table.parameter_regex(name).unwrap_or_default());
                self.parameters.entry(name.clone()).or_insert_with(write).clone()
            }
        }
    }
}

/// Texts that a regex matches.
pub(super) fn regex_source(source: &str) -> Vec<String> {
    regex(&cwt_patterns::regex::parse(source).expect("the attribute has checked its regex"))
}

fn regex(hir: &Hir) -> Vec<String> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into_owned()],
        HirKind::Class(class) => vec![member(class).into_iter().collect()],
        HirKind::Capture(group) => regex(&group.sub),
        HirKind::Concat(parts) => sequence(&parts.iter().map(regex).collect::<Vec<_>>()),
        HirKind::Alternation(parts) => parts.iter().flat_map(regex).take(MAX_WORDINGS).collect(),
        HirKind::Repetition(repetition) => {
            let repeat = |once: String| once.repeat(repetition.min.clamp(1, MAX_REPEATS) as usize);
            regex(&repetition.sub).into_iter().map(repeat).chain((repetition.min == 0).then(String::new)).collect()
        }
    }
}

/// An everyday character of the class. Where letter case does not count, that is the small letter.
fn member(class: &Class) -> Option<char> {
    let ranges: Vec<_> = match class {
        Class::Unicode(class) => class.iter().map(|range| range.start()..=range.end()).collect(),
        Class::Bytes(class) => class.iter().map(|range| char::from(range.start())..=char::from(range.end())).collect(),
    };
    let starts = || ranges.iter().map(|range| *range.start());
    let everyday = ['x', '1', ' '].into_iter().find(|c| ranges.iter().any(|range| range.contains(c)));
    everyday.or_else(|| starts().find(|c| c.is_lowercase())).or_else(|| starts().next())
}

/// Joins the first wording of each part, and then varies one part at a time.
fn sequence(parts: &[Vec<String>]) -> Vec<String> {
    let with = |(varied, choice): (usize, usize)| {
        parts.iter().enumerate().map(|(at, part)| part[if at == varied { choice } else { 0 }].as_str()).collect()
    };
    let others = parts.iter().enumerate().flat_map(|(at, part)| (1..part.len()).map(move |choice| (at, choice)));
    [(0, 0)].into_iter().chain(others).take(MAX_WORDINGS).map(with).collect()
}
