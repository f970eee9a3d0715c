//! The steps that the features have, and the definitions that match them.

use std::collections::BTreeSet;

use cwt_core::definition::Keyword;
use cwt_core::gherkin::KeywordType;
use cwt_core::gherkin::ast::{Scenario, Step};

use super::lines::Lines;
use crate::migrate::file::Edits;

/// A step of a feature, as cucumber-rs saw it.
pub struct WrittenStep {
    pub(super) file: usize,
    pub step: Step,
    pub(super) keyword: Keyword,
    /// Whether it is `Given` only because nothing says otherwise, as `*` is.
    pub(super) is_keyword_assumed: bool,
    /// Whether it ends its scenario or background.
    pub(super) is_last: bool,
    /// Its text, once for each row of an outline.
    pub texts: BTreeSet<String>,
    /// The definitions whose patterns match it, under any keyword.
    pub(super) matches: Vec<Match>,
}

#[derive(Clone)]
pub struct Match {
    pub keyword: Keyword,
    pub function: String,
    /// The number of the definition's package, and its version of cucumber-rs.
    pub package: usize,
    pub minor_version: Option<u64>,
}

pub(super) fn written_steps(file: usize, scenario: &Scenario) -> impl Iterator<Item = WrittenStep> {
    let mut last = None;
    scenario.steps.iter().map(move |step| {
        last = match step.keyword_type {
            KeywordType::Context => Some(Keyword::Given),
            KeywordType::Action => Some(Keyword::When),
            KeywordType::Outcome => Some(Keyword::Then),
            KeywordType::Conjunction => last,
            KeywordType::Unknown => None,
        };
        let mut texts = BTreeSet::new();
        for examples in &scenario.examples {
            for row in examples.body() {
                let columns = examples.rows[0].cells.iter().zip(&row.cells);
                texts.insert(columns.fold(step.text.to_string(), |text, (heading, cell)| {
                    text.replace(&format!("<{}>", heading.value), &cell.value)
                }));
            }
        }
        texts.extend(scenario.examples.is_empty().then(|| step.text.to_string()));
        let keyword = last.unwrap_or(Keyword::Given);
        let is_keyword_assumed = last.is_none();
        let is_last = scenario.steps.last().is_some_and(|it| it.location == step.location);
        WrittenStep { file, step: step.clone(), keyword, is_keyword_assumed, is_last, texts, matches: Vec::new() }
    })
}

impl WrittenStep {
    /// The names of the functions that cucumber-rs called for it.
    pub(super) fn functions(&self) -> impl Iterator<Item = &String> {
        self.matches.iter().filter(|it| it.keyword == self.keyword).map(|it| &it.function)
    }

    /// cucumber-rs looked only among the definitions of the step's own keyword, and cwt looks further.
    pub(super) fn check_keyword(&self, lines: &Lines<'_>, edits: &mut Edits) {
        let at = lines.range(self.step.location.line).start;
        let own = self.matches.iter().find(|it| it.keyword == self.keyword);
        let mut others = self.matches.iter().filter(|it| it.keyword != self.keyword);
        match own {
            Some(own) if self.is_keyword_assumed && others.any(|other| other.function != own.function) => edits.leave_to_user(
                at,
                "cucumber-rs took this step as a `Given`, and cwt may not. Another keyword has a definition for it too.\n\
                 Write `Given` here.",
            ),
            None if self.keyword != Keyword::Then => edits.leave_to_user(
                at,
                format!(
                    "cucumber-rs skipped this step and the rest of its scenario, because `{}` has another keyword.\n\
                     cwt runs them, so check that the scenario's verdict is the one that you want.",
                    self.matches[0].function
                ),
            ),
            _ => {}
        }
    }
}
