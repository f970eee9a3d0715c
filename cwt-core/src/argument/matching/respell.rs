//! Writes a line or a cell that does not fit, and keeps the parts of its pattern that do.

use super::bindings::Bindings;
use super::pattern::{Hole, Pattern, Piece};
use super::scope::Scope;
use super::syntax::Writer;
use super::types;

/// A longer text or pattern is not compared word by word, which takes time in proportion to the product of the two.
const MAX_WORDS: usize = 1000;
/// What a piece scores that is kept. `${_}` scores 1 for each word, so it takes only what nothing else does.
const KEPT: usize = 1 << 20;

impl Pattern<'_> {
    pub fn respell(&self, actual: &str, scope: &Scope<'_>, bindings: &mut Bindings) -> String {
        if self.fits(actual, bindings) {
            return self.written.to_owned();
        }
        if self.text().is_some() && !scope.has_values() {
            return scope.spelled(actual);
        }
        let pieces: Vec<_> = self.pieces.iter().flat_map(in_words).collect();
        let bounds = word_bounds(actual);
        if pieces.len().max(bounds.len()) > MAX_WORDS {
            bindings.checks_less |= self.text().is_none();
            return scope.spelled(actual);
        }
        let spans = Aligner { pieces: &pieces, actual, bounds: &bounds }.spans();
        let mut writer = Writer::default();
        let mut done = 0;
        for (at, (piece, span)) in pieces.iter().zip(&spans).enumerate() {
            let Some((start, end)) = *span else { continue };
            // Beside a word that is gone, `${_}` would hide what has come in its place.
            let has_neighbours = spans[at.saturating_sub(1)..spans.len().min(at + 2)].iter().all(Option::is_some);
            // A hole must not take a part of a new word, such as the `-17` of `A-17`.
            let next_start = spans[at + 1..].iter().flatten().next().map_or(actual.len(), |(start, _)| *start);
            let is_glued = actual[done..start].ends_with(char::is_alphanumeric)
                || actual[end..next_start].starts_with(char::is_alphanumeric);
            if let Piece::Hole(hole) = piece
                && (is_glued || (hole.regex.is_none() && !has_neighbours) || !hole.bind(&actual[start..end], bindings))
            {
                continue;
            }
            scope.spell(&actual[done..start], &mut writer);
            match piece {
                Piece::Text(text) => writer.text(text),
                Piece::Variable { written, .. } => writer.pattern(written),
                Piece::Hole(hole) => writer.pattern(hole.mark.written),
            }
            done = end;
        }
        scope.spell(&actual[done..], &mut writer);
        writer.finish()
    }
}

fn in_words<'a>(piece: &Piece<'a>) -> Vec<Piece<'a>> {
    let Piece::Text(text) = piece else { return vec![*piece] };
    word_bounds(text).windows(2).map(|word| Piece::Text(&text[word[0]..word[1]])).collect()
}

/// Where each word starts, and the end of the text. A word is a run of letters, a run of digits, or any other character.
fn word_bounds(text: &str) -> Vec<usize> {
    let goes_on = |(at, c): &(usize, char)| {
        let before = &text[..*at];
        (c.is_alphabetic() && before.ends_with(char::is_alphabetic))
            || (c.is_numeric() && before.ends_with(char::is_numeric))
    };
    text.char_indices().filter(|it| !goes_on(it)).map(|(at, _)| at).chain([text.len()]).collect()
}

/// Finds the longest common subsequence of the pieces and the words.
struct Aligner<'a> {
    pieces: &'a [Piece<'a>],
    actual: &'a str,
    bounds: &'a [usize],
}

/// The best that the pieces and words from some point on can score, and the first move towards that.
#[derive(Clone, Copy)]
struct Best {
    score: usize,
    next: Move,
}

#[derive(Clone, Copy)]
enum Move {
    DropPiece,
    SkipWord,
    /// The piece takes the words up to this bound.
    Keep(usize),
}

impl Aligner<'_> {
    /// For each piece, the bytes that it takes.
    fn spans(&self) -> Vec<Option<(usize, usize)>> {
        let best = self.table();
        let mut spans = Vec::new();
        let mut word = 0;
        while spans.len() < self.pieces.len() {
            match best[spans.len()][word].next {
                Move::DropPiece => spans.push(None),
                Move::SkipWord => word += 1,
                Move::Keep(end) => {
                    spans.push(Some((self.bounds[word], self.bounds[end])));
                    word = end;
                }
            }
        }
        spans
    }

    fn table(&self) -> Vec<Vec<Best>> {
        let words = self.bounds.len();
        let mut best = vec![vec![Best { score: 0, next: Move::DropPiece }; words]; self.pieces.len() + 1];
        for (at, piece) in self.pieces.iter().enumerate().rev() {
            let (row, later) = best[at..].split_first_mut().expect("there is a row for each piece");
            let later = &later[0];
            let mut end_of_any = words - 1;
            for word in (0..words).rev() {
                let kept = match piece {
                    Piece::Hole(Hole { regex: None, .. }) => {
                        if later[word].score + word > later[end_of_any].score + end_of_any {
                            end_of_any = word;
                        }
                        Some((end_of_any, 1 + end_of_any - word))
                    }
                    _ => self.end_of(piece, word).map(|end| (end, KEPT)),
                };
                let moves = [
                    row.get(word + 1).map(|next| Best { score: next.score, next: Move::SkipWord }),
                    Some(Best { score: later[word].score, next: Move::DropPiece }),
                    kept.map(|(end, gain)| Best { score: gain + later[end].score, next: Move::Keep(end) }),
                ];
                row[word] = moves.into_iter().flatten().max_by_key(|it| it.score).expect("a piece can be dropped");
            }
        }
        best
    }

    /// The bound at which a text or a typed hole ends, if it can start at this one.
    fn end_of(&self, piece: &Piece<'_>, word: usize) -> Option<usize> {
        let rest = &self.actual[self.bounds[word]..];
        let length = match piece {
            Piece::Hole(hole) => types::compiled(&format!("^(?:{})", hole.regex?)).find(rest)?.end(),
            _ => piece.text().filter(|text| rest.starts_with(text))?.len(),
        };
        self.bounds.binary_search(&(self.bounds[word] + length)).ok()
    }
}
