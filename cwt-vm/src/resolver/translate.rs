//! From a pattern to a [`Matcher`], where the pattern is simple enough for one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use cwt_core::definition::Pattern;
use cwt_core::step_table::StepTable;
use cwt_patterns::expression::{self, Piece};
use cwt_patterns::parameter::STRING;
use regex_syntax::hir::{self, Hir, HirKind, Look};

use super::matcher::{Class, MAX_CAPTURES, Matcher, Op};

/// The matcher recurses once for an op at most, so this bounds its stack.
const MAX_OPS: usize = 400;

#[derive(Default)]
pub struct Translator {
    /// The code of each parameter type that has been met.
    parameters: Mutex<BTreeMap<String, Option<Vec<Op>>>>,
}

impl Translator {
    pub fn matcher(&self, pattern: &Pattern, table: &StepTable) -> Option<Matcher> {
        let mut captures = 0;
        let ops = if pattern.is_regex {
            let hir = cwt_patterns::regex::parse(pattern.source).ok()?;
            let mut ops = Vec::new();
            if !hir.properties().look_set_prefix().contains(Look::Start) {
                let class = Arc::new(Class::new(vec![('\0', char::MAX)]));
                ops.push(Op::Run { class, min: 0, max: usize::MAX, is_greedy: false });
            }
            ops.extend(regex(&hir, &mut Some(&mut captures))?);
            ops
        } else {
            let mut ops = self.pieces(&expression::parse(pattern.source).ok()?, table, &mut captures)?;
            ops.push(Op::End);
            ops
        };
        let quoted = || (0..captures).map(|position| u32::from(pattern.is_quoted(position)) << position).sum();
        (ops.len() <= MAX_OPS && captures <= MAX_CAPTURES).then(|| Matcher { ops, captures, quoted: quoted() })
    }

    fn pieces(&self, pieces: &[Piece], table: &StepTable, captures: &mut usize) -> Option<Vec<Op>> {
        let mut ops = Vec::new();
        for piece in pieces {
            ops.extend(match piece {
                Piece::Text(text) => literal(text.as_bytes()),
                Piece::Optional(text) => choice(vec![literal(text.as_bytes()), Vec::new()]),
                Piece::Alternation(all) => {
                    choice(all.iter().map(|one| self.pieces(one, table, captures)).collect::<Option<_>>()?)
                }
                Piece::Parameter(name) => argument(self.parameter(name, table)?, captures),
            });
        }
        Some(ops)
    }

    fn parameter(&self, name: &str, table: &StepTable) -> Option<Vec<Op>> {
        let translate = || match name {
            STRING => Some(vec![Op::Quoted]),
            _ => regex(&cwt_patterns::regex::parse(table.parameter_regex(name)?).ok()?, &mut None),
        };
        cwt_core::lock(&self.parameters).entry(name.to_owned()).or_insert_with(translate).clone()
    }
}

/// `captures` counts the arguments; it is `None` inside one, where groups do not count.
fn regex(hir: &Hir, captures: &mut Option<&mut usize>) -> Option<Vec<Op>> {
    let mut each = |parts: &[Hir]| parts.iter().map(|part| regex(part, captures)).collect::<Option<Vec<_>>>();
    Some(match hir.kind() {
        HirKind::Empty => Vec::new(),
        HirKind::Literal(text) => literal(&text.0),
        HirKind::Class(_) => vec![Op::One(one_character(hir)?)],
        HirKind::Look(Look::Start) => vec![Op::Start],
        HirKind::Look(Look::End) => vec![Op::End],
        HirKind::Look(Look::WordUnicode) => vec![Op::Boundary(|before, after| before != after)],
        HirKind::Look(Look::WordUnicodeNegate) => vec![Op::Boundary(|before, after| before == after)],
        HirKind::Look(Look::WordStartUnicode) => vec![Op::Boundary(|before, after| !before && after)],
        HirKind::Look(Look::WordEndUnicode) => vec![Op::Boundary(|before, after| before && !after)],
        HirKind::Look(_) => return None,
        HirKind::Concat(parts) => each(parts)?.concat(),
        HirKind::Alternation(parts) => choice(each(parts)?),
        HirKind::Capture(group) => match (regex(&group.sub, &mut None)?, captures) {
            (inner, Some(count)) => argument(inner, count),
            (inner, None) => inner,
        },
        HirKind::Repetition(hir::Repetition { min, max, greedy, sub }) => match (one_character(sub), min, max) {
            (Some(class), ..) => {
                vec![Op::Run {
                    class,
                    min: *min as usize,
                    max: max.map_or(usize::MAX, |max| max as usize),
                    is_greedy: *greedy,
                }]
            }
            (None, 0, Some(1)) if *greedy => choice(vec![regex(sub, captures)?, Vec::new()]),
            (None, 0, Some(1)) => choice(vec![Vec::new(), regex(sub, captures)?]),
            // A loop over anything longer is left to the regex crate.
            (None, ..) => return None,
        },
    })
}

fn one_character(hir: &Hir) -> Option<Arc<Class>> {
    let ranges = match hir.kind() {
        HirKind::Class(hir::Class::Unicode(class)) => {
            class.ranges().iter().map(|range| (range.start(), range.end())).collect()
        }
        HirKind::Literal(text) => {
            let only = str::from_utf8(&text.0).ok()?.parse().ok()?;
            vec![(only, only)]
        }
        _ => return None,
    };
    Some(Arc::new(Class::new(ranges)))
}

fn literal(text: &[u8]) -> Vec<Op> {
    if text.is_empty() { Vec::new() } else { vec![Op::Literal(text.into())] }
}

fn argument(mut inner: Vec<Op>, captures: &mut usize) -> Vec<Op> {
    inner.insert(0, Op::Save(2 * *captures));
    inner.push(Op::Save(2 * *captures + 1));
    *captures += 1;
    inner
}

/// Tries the alternatives in order.
fn choice(alternatives: Vec<Vec<Op>>) -> Vec<Op> {
    let either = |second: Vec<Op>, first: Vec<Op>| {
        let fork = Op::Fork(first.len() + 1);
        let jump = Op::Jump(second.len());
        [fork].into_iter().chain(first).chain([jump]).chain(second).collect()
    };
    alternatives.into_iter().rev().reduce(either).unwrap_or_default()
}
