//! The text that one call of a macro gives, and where each piece of it is written.

use std::ops::Range;

use super::rules::{Bindings, Part, Rule};
use crate::migrate::rust::source_file::SourceFile;

/// A range in the source file of this number.
#[derive(Clone, PartialEq)]
pub struct Origin {
    pub source: usize,
    pub range: Range<usize>,
}

struct Piece {
    /// Where it starts in the expansion.
    start: usize,
    origin: Origin,
    is_argument: bool,
}

#[derive(Default)]
pub struct Expansion {
    pub text: String,
    pieces: Vec<Piece>,
}

impl Expansion {
    /// `definition` and `call` are the numbers of the files.
    pub fn of(sources: &[SourceFile], definition: usize, call: usize, rule: &Rule, given: &Bindings) -> Option<Self> {
        let mut writer = Writer { sources, definition, call, expansion: Self::default() };
        writer.write(&rule.body, rule.body_range.clone(), &[given])?;
        Some(writer.expansion)
    }

    /// `None` means that the range is partly the macro's and partly an argument's.
    pub fn origin(&self, range: &Range<usize>) -> Option<Origin> {
        self.pieces.iter().find_map(|piece| {
            let end = piece.start + piece.origin.range.len();
            // What is inserted beside an argument is no part of it.
            let is_beside = piece.is_argument && range.is_empty() && [piece.start, end].contains(&range.start);
            let start = piece.origin.range.start + range.start.checked_sub(piece.start)?;
            (range.end <= end && !is_beside)
                .then(|| Origin { source: piece.origin.source, range: start..start + range.len() })
        })
    }

    /// How many times the expansion holds what is written there.
    pub fn copies(&self, of: &Origin) -> usize {
        let holds =
            |it: &Origin| it.source == of.source && it.range.start <= of.range.start && of.range.end <= it.range.end;
        self.pieces.iter().filter(|piece| holds(&piece.origin)).count()
    }
}

struct Writer<'w> {
    sources: &'w [SourceFile],
    definition: usize,
    call: usize,
    expansion: Expansion,
}

impl Writer<'_> {
    /// `scopes` has the bindings of the call, and then those of each round that is being written.
    fn write(&mut self, parts: &[Part], whole: Range<usize>, scopes: &[&Bindings]) -> Option<()> {
        let mut done = whole.start;
        for part in substitutions(parts) {
            let (Part::Variable { range, .. } | Part::Repetition { range, .. }) = part else { continue };
            self.copy(done..range.start, false);
            done = range.end;
            match part {
                Part::Variable { name, .. } if name == "crate" => self.expansion.text += "crate",
                Part::Variable { name, .. } => {
                    self.copy(scopes.iter().find_map(|it| it.values.get(name))?.clone(), true)
                }
                Part::Repetition { parts, separator, inner, .. } => {
                    let mut all = scopes.last()?.repetitions.iter();
                    let rounds = all.find(|rounds| rounds.iter().any(|round| is_used(round, parts)));
                    for (number, round) in rounds.into_iter().flatten().enumerate() {
                        self.expansion.text += if number > 0 { separator } else { "" };
                        self.write(parts, inner.clone(), &[scopes, &[round]].concat())?;
                        // A `tt` may be half of `::`, which a space would split.
                        if !matches!(parts[..], [Part::Variable { .. }]) || !self.is_joined(round) {
                            self.expansion.text.push(' ');
                        }
                    }
                }
                _ => {}
            }
        }
        self.copy(done..whole.end, false);
        Some(())
    }

    fn is_joined(&self, round: &Bindings) -> bool {
        round.values.values().all(|range| !self.sources[self.call].text()[range.end..].starts_with(char::is_whitespace))
    }

    fn copy(&mut self, range: Range<usize>, is_argument: bool) {
        let source = if is_argument { self.call } else { self.definition };
        let start = self.expansion.text.len();
        self.expansion.text += &self.sources[source].text()[range.clone()];
        self.expansion.pieces.push(Piece { start, origin: Origin { source, range }, is_argument });
    }
}

/// The variables and repetitions, also those inside brackets.
fn substitutions(parts: &[Part]) -> Vec<&Part> {
    let inside = |part| match part {
        &Part::Token(_) => Vec::new(),
        Part::Group(_, parts) => substitutions(parts),
        _ => vec![part],
    };
    parts.iter().flat_map(inside).collect()
}

fn is_used(round: &Bindings, parts: &[Part]) -> bool {
    substitutions(parts).into_iter().any(|part| match part {
        Part::Variable { name, .. } => round.values.contains_key(name),
        Part::Repetition { parts, .. } => round.repetitions.iter().flatten().any(|inner| is_used(inner, parts)),
        _ => false,
    })
}
