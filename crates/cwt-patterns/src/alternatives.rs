//! The texts that a regex spells out.

use regex_syntax::hir::{Class, Hir, HirKind};

/// How many texts are listed, and how many characters a class may have to count as spelling them out.
const MOST: usize = 12;

/// Some of the texts that a top-level group matches, counted from 0. An open-ended choice, such as `\w+`, adds none.
pub fn of_group(source: &str, position: usize) -> Vec<String> {
    let Ok(hir) = crate::regex::parse(source) else { return Vec::new() };
    top_level_groups(&hir).get(position).map_or_else(Vec::new, |group| texts(group))
}

fn top_level_groups(hir: &Hir) -> Vec<&Hir> {
    match hir.kind() {
        HirKind::Capture(_) => vec![hir],
        kind => kind.subs().iter().flat_map(top_level_groups).collect(),
    }
}

fn texts(hir: &Hir) -> Vec<String> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).into_owned()],
        HirKind::Class(Class::Unicode(class)) => {
            let all: Vec<_> = class.iter().flat_map(|range| range.start()..=range.end()).take(MOST + 1).collect();
            match all.iter().find(|it| it.is_lowercase()) {
                _ if all.len() > MOST => Vec::new(),
                // `(?i)` makes a class of each letter's cases.
                Some(lower) if all.iter().any(|it| it.to_lowercase().eq([*lower]) && it != lower) => {
                    vec![lower.to_string()]
                }
                _ => all.iter().map(char::to_string).collect(),
            }
        }
        HirKind::Class(Class::Bytes(_)) => Vec::new(),
        HirKind::Repetition(repetition) if repetition.max.is_none() => Vec::new(),
        HirKind::Repetition(repetition) => {
            let once = texts(&repetition.sub).into_iter().map(|text| text.repeat(repetition.min.max(1) as usize));
            once.chain((repetition.min == 0).then(String::new)).collect()
        }
        HirKind::Capture(group) => texts(&group.sub),
        HirKind::Alternation(choices) => choices.iter().flat_map(texts).take(MOST).collect(),
        HirKind::Concat(pieces) => pieces.iter().map(texts).fold(vec![String::new()], |starts, ends| {
            starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).take(MOST).collect()
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::of_group;

    #[test]
    fn a_group_gives_what_it_spells_out() {
        assert_eq!(of_group(r"^(\d+) is (open|closed|on (hold|time))$", 1), ["open", "closed", "on hold", "on time"]);
        assert_eq!(of_group("is( not|) (x|y)s?", 0), [" not", ""]);
        assert_eq!(of_group("is( not|) (x|y)s?", 1), ["x", "y"]);
        assert_eq!(of_group("((?i:kiwis?|fig))", 0), ["kiwis", "kiwi", "fig"]);
    }

    #[test]
    fn an_open_choice_gives_nothing() {
        assert_eq!(of_group(r"(\w+|none)", 0), ["none"]);
        assert!(of_group("([-0-9.]+)", 0).is_empty());
    }
}
