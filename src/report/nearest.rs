//! The definition that an undefined step was probably meant for.

use cwt_core::definition::StepDefinition;
use cwt_core::step_table::StepTable;
use cwt_syntax::HOLE;

/// The share of a definition's words that the step must have, each exactly or nearly.
const CLOSE: f64 = 0.7;
const MAX_WORDS: usize = 60;

pub fn nearest(table: &StepTable, text: &str) -> Option<&'static StepDefinition> {
    let text = text.to_lowercase();
    let words: Vec<_> = text.split_whitespace().take(MAX_WORDS).collect();
    let scored = table.steps.iter().map(|step| (likeness(step.pattern.skeleton, &words), *step));
    scored.filter(|(score, _)| *score >= CLOSE).max_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, step)| step)
}

fn likeness(skeleton: &str, words: &[&str]) -> f64 {
    let skeleton = skeleton.to_lowercase();
    let pieces: Vec<_> = skeleton.split_whitespace().map(|piece| piece.trim_matches(HOLE)).collect();
    let fixed: Vec<_> = pieces.iter().filter(|piece| !piece.is_empty()).collect();
    let score = |wanted: &&str| {
        let is_near = |word: &&str| {
            word.len().abs_diff(wanted.len()) <= 1 && wanted.len() > 2 && strsim::osa_distance(word, wanted) <= 1
        };
        if words.contains(wanted) {
            1.0
        } else if words.iter().any(is_near) {
            0.8
        } else {
            0.0
        }
    };
    // A quoted argument may be several words, so words to spare count for less than missing ones.
    let spare = words.len().saturating_sub(pieces.len()) as f64 / 2.0;
    fixed.iter().copied().map(score).sum::<f64>() / (fixed.len() as f64 + spare).max(1.0)
}
