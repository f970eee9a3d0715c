//! What a scenario's steps have matched in the parent, so that no worker has to parse patterns and match them again.

use cwt_core::plan::{Case, Match, Resolution};
use cwt_core::step_table::{Capture, Captures, DefinitionId};

/// Stands for the definition of a step that has none or several, and for the edges of an absent capture.
const NOTHING: u32 = u32::MAX;
/// Is added to the start of a `{string}`. No step's text is this long.
const QUOTED: u32 = 1 << 31;

/// Pairs of numbers. Each step has one for its definition and its count of captures, and then the edges of each capture.
#[derive(Default)]
pub struct Matches(pub Vec<[u8; 8]>);

impl Matches {
    pub fn of(case: &Case) -> Self {
        let pair = |first: u32, second: u32| ((first as u64) << 32 | second as u64).to_le_bytes();
        let mut pairs = Vec::with_capacity(4 * case.steps.len());
        for step in case.steps.iter() {
            let Resolution::Defined(found) = &step.resolution else {
                pairs.push(pair(NOTHING, 0));
                continue;
            };
            pairs.push(pair(found.definition.0, found.captures.iter().count() as u32));
            for capture in found.captures.iter() {
                pairs.push(match capture {
                    Capture::Absent => pair(NOTHING, NOTHING),
                    Capture::Plain { start, end } => pair(start, end),
                    Capture::Quoted { start, end } => pair(start + QUOTED, end),
                });
            }
        }
        Self(pairs)
    }

    /// Each step's match, in running order, if it has exactly one.
    pub fn read(&self) -> Vec<Option<Match>> {
        let pair = |at: usize| {
            let both = u64::from_le_bytes(self.0[at]);
            ((both >> 32) as u32, both as u32)
        };
        let (mut matches, mut at) = (Vec::with_capacity(self.0.len()), 0);
        while at < self.0.len() {
            let (definition, count) = pair(at);
            matches.push((definition != NOTHING).then(|| {
                let mut captures = Captures::NONE;
                for position in 0..count as usize {
                    captures.push(match pair(at + 1 + position) {
                        (NOTHING, _) => Capture::Absent,
                        (start @ QUOTED.., end) => Capture::Quoted { start: start - QUOTED, end },
                        (start, end) => Capture::Plain { start, end },
                    });
                }
                Match { definition: DefinitionId(definition), captures }
            }));
            at += 1 + count as usize;
        }
        matches
    }
}
