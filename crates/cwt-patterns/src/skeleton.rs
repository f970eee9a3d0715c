//! A pattern's fixed text, with a hole wherever it varies.

use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

use crate::expression::Piece;

/// Stands in a skeleton for text that varies.
pub const HOLE: char = '\0';

/// The same character for a letter in any case, and a space for any white space.
///
/// Nothing depends on this being Unicode's case folding. A class stands in a skeleton as one character only if all
/// its members give the same here, and is a hole otherwise.
pub fn fold(c: char) -> char {
    if c.is_whitespace() {
        return ' ';
    }
    // The way through the capital joins a letter's several small forms, such as `σ` and `ς`.
    let small = |c: char| c.to_lowercase().next().unwrap_or(c);
    small(small(c).to_uppercase().next().unwrap_or(c))
}

/// At most `most` skeletons, of which every match of the expression fits one.
pub fn of_expression(pieces: &[Piece], most: usize) -> Vec<String> {
    sequence(pieces, most, &|piece, most| match piece {
        Piece::Text(text) => vec![text.clone()],
        Piece::Optional(text) if text.len() > 1 => choice(vec![text.clone(), String::new()], most),
        Piece::Alternation(all) => choice(all.iter().flat_map(|one| of_expression(one, most)).collect(), most),
        Piece::Optional(_) | Piece::Parameter(_) => hole(),
    })
}

/// At most `most` skeletons, of which every text that the regex is found in fits one.
pub fn of_regex(hir: &Hir, most: usize) -> Vec<String> {
    let edge = |is_anchored| if is_anchored { None } else { Some(HOLE) };
    let start = edge(hir.properties().look_set_prefix().contains(Look::Start));
    let end = edge(hir.properties().look_set_suffix().contains(Look::End));
    let mut skeletons = of_part(hir, most);
    for skeleton in &mut skeletons {
        start.inspect(|hole| skeleton.insert(0, *hole));
        skeleton.extend(end);
    }
    skeletons
}

fn of_part(hir: &Hir, most: usize) -> Vec<String> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into_owned()],
        HirKind::Class(class) => vec![stand_in(class).unwrap_or(HOLE).into()],
        HirKind::Capture(group) => of_part(&group.sub, most),
        HirKind::Concat(parts) => sequence(parts, most, &of_part),
        HirKind::Alternation(parts) => choice(parts.iter().flat_map(|part| of_part(part, most)).collect(), most),
        HirKind::Repetition(Repetition { min, max, sub, .. }) => {
            let mut once = of_part(sub, most);
            let is_space = once == [" "];
            // One optional letter or sign tells too little to be worth a skeleton.
            let is_optional_text = *max == Some(1) && once.iter().any(|text| text.len() > 1);
            if !is_space && !is_optional_text {
                return hole();
            }
            once.extend((*min == 0).then(String::new));
            choice(once, most)
        }
    }
}

/// The character for a class that is one letter in several cases, or only white space.
fn stand_in(class: &Class) -> Option<char> {
    let Class::Unicode(class) = class else { return None };
    let members = || class.ranges().iter().flat_map(|range| range.start()..=range.end());
    let first = members().next()?;
    let folded = fold(first);
    members().all(|member| fold(member) == folded).then(|| members().find(|member| *member == folded).unwrap_or(first))
}

fn hole() -> Vec<String> {
    vec![HOLE.into()]
}

fn choice(alternatives: Vec<String>, most: usize) -> Vec<String> {
    if alternatives.len() <= most { alternatives } else { hole() }
}

/// Every way to follow one part's skeleton with the next's. Earlier parts get the room first.
fn sequence<Part>(parts: &[Part], most: usize, of_part: &dyn Fn(&Part, usize) -> Vec<String>) -> Vec<String> {
    let mut skeletons = vec![String::new()];
    for part in parts {
        match of_part(part, most / skeletons.len()).as_slice() {
            [only] => skeletons.iter_mut().for_each(|skeleton| skeleton.push_str(only)),
            ends => {
                let joined = skeletons.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
                skeletons = joined.collect();
            }
        }
    }
    skeletons
}
