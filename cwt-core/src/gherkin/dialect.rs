//! The keywords of Gherkin's languages.

use std::sync::{LazyLock, OnceLock};

/// A kind of heading line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    /// `Feature:`
    Feature,
    /// `Rule:`
    Rule,
    /// `Background:`
    Background,
    /// `Scenario:` and `Scenario Outline:`, which the grammar does not tell apart.
    Scenario,
    /// `Examples:`
    Examples,
}

/// What a step's keyword means, in Cucumber's terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeywordType {
    /// `Given`
    Context,
    /// `When`
    Action,
    /// `Then`
    Outcome,
    /// `And`, `But`
    Conjunction,
    /// `*`
    Unknown,
}

/// One language's keywords.
#[derive(Debug)]
pub struct Dialect {
    /// The name that `# language:` takes.
    pub code: &'static str,
    /// Heading keywords, without the colon.
    pub headings: Vec<(&'static str, Heading)>,
    /// The keywords of [`Heading::Scenario`] that promise Examples, such as `Scenario Outline`.
    pub outlines: Vec<&'static str>,
    /// Step keywords, longest first, so that the first to fit a line is the right one.
    pub steps: Vec<(&'static str, KeywordType)>,
}

/// Each line of the table, with its dialect once a file has asked for it.
static DIALECTS: LazyLock<Vec<(&str, OnceLock<Dialect>)>> = LazyLock::new(|| {
    let rows = include_str!("dialects.txt").lines().filter(|row| !row.starts_with('#'));
    rows.map(|row| (row, OnceLock::new())).collect()
});

impl Dialect {
    /// The dialect of a file that names none.
    pub fn english() -> &'static Self {
        static ENGLISH: LazyLock<&Dialect> = LazyLock::new(|| Dialect::named("en").expect("the table has English"));
        &ENGLISH
    }

    /// The dialect with this code.
    pub fn named(code: &str) -> Option<&'static Self> {
        let index = Self::codes().position(|known| known == code)?;
        let (row, dialect) = &DIALECTS[index];
        Some(dialect.get_or_init(|| Self::from_row(row)))
    }

    /// The code of every dialect.
    pub fn codes() -> impl Iterator<Item = &'static str> {
        DIALECTS.iter().filter_map(|(row, _)| row.split('\t').next())
    }

    fn from_row(row: &'static str) -> Self {
        use {Heading::*, KeywordType::*};
        let mut columns = row.split('\t');
        let code = columns.next().unwrap_or_default();
        let mut next_column = || columns.next().unwrap_or_default().split_terminator('|');
        let mut headings = Vec::new();
        for heading in [Feature, Rule, Background, Scenario] {
            headings.extend(next_column().map(|keyword| (keyword, heading)));
        }
        let outlines: Vec<_> = next_column().filter(|keyword| !headings.contains(&(keyword, Scenario))).collect();
        headings.extend(outlines.iter().map(|keyword| (*keyword, Scenario)));
        headings.extend(next_column().map(|keyword| (keyword, Examples)));
        let mut steps: Vec<(&str, KeywordType)> = Vec::new();
        for meaning in [Context, Action, Outcome, Conjunction, Conjunction] {
            for keyword in next_column() {
                match steps.iter_mut().find(|(known, _)| *known == keyword) {
                    Some((_, earlier)) => *earlier = Unknown,
                    None => steps.push((keyword, meaning)),
                }
            }
        }
        steps.sort_by_key(|(keyword, _)| std::cmp::Reverse(keyword.len()));
        Self { code, headings, outlines, steps }
    }

    /// The step keyword that `text` starts with.
    pub fn step_at(&self, text: &str) -> Option<(&'static str, KeywordType)> {
        let first = *text.as_bytes().first()?;
        for &(keyword, meaning) in &self.steps {
            if keyword.as_bytes()[0] == first && text.starts_with(keyword) {
                return Some((keyword, meaning));
            }
        }
        None
    }

    /// The keyword of this kind that `text` starts with, and what follows its colon.
    pub fn heading_at<'t>(&self, wanted: Heading, text: &'t str) -> Option<(&'static str, &'t str)> {
        let first = *text.as_bytes().first()?;
        for &(keyword, heading) in &self.headings {
            if keyword.as_bytes()[0] == first
                && heading == wanted
                && let Some(name) = text.strip_prefix(keyword).and_then(|rest| rest.strip_prefix(':'))
            {
                return Some((keyword, name));
            }
        }
        None
    }

    /// The keyword to show for a kind of heading.
    pub fn heading_keyword(&self, wanted: Heading) -> &'static str {
        match (self.code, wanted) {
            // The table lists its synonym `Example` first.
            ("en", Heading::Scenario) => "Scenario",
            _ => self.headings.iter().find(|(_, heading)| *heading == wanted).map_or("", |(keyword, _)| keyword),
        }
    }
}
