//! Finds steps and headings that the grammar read as description, and so would never run.
//!
//! Descriptions are free prose, so resembling a step is not enough. There must be evidence: a
//! definition that matches the rest of the line, or a place and shape that only a step has.

use super::near_miss::{NearHeading, NearStep, Slip, near_heading, near_steps, step_advice};
use crate::diagnostic::{Diagnostic, clip};
use crate::gherkin::ast::{Document, Prose, Scenario, Title};
use crate::gherkin::{Heading, KeywordType};
use crate::limits::MAX_ERRORS_PER_FILE;
use crate::placeholder::placeholders;
use crate::source::Location;

/// Reports each lost line. `is_defined` tells whether a text matches a definition that spells
/// out enough of it to be no accident, which a catch-all does not.
pub fn lost_lines(document: &Document, is_defined: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
    let mut finder = Finder { document, is_defined, found: Vec::new() };
    for section in document.feature.iter().flat_map(|feature| feature.sections()) {
        finder.search(&section.title.description, Owner::Other(&section.title));
        for scenario in section.background.iter().chain(&section.scenarios) {
            finder.search(&scenario.title.description, Owner::Scenario(scenario));
            for examples in &scenario.examples {
                finder.search(&examples.title.description, Owner::Other(&examples.title));
            }
        }
    }
    finder.search(&document.markdown_prose, Owner::Markdown);
    finder.found
}

/// What a run of prose belongs to.
#[derive(Clone, Copy)]
enum Owner<'d> {
    /// A scenario or background, whose steps follow the prose.
    Scenario(&'d Scenario),
    /// A heading that takes no steps.
    Other(&'d Title),
    Markdown,
}

impl Owner<'_> {
    /// Whether the text has a placeholder of this outline's.
    fn has_column_in(self, text: &str) -> bool {
        let Self::Scenario(scenario) = self else { return false };
        let header = scenario.examples.first().and_then(|examples| examples.rows.first());
        placeholders(text)
            .next()
            .zip(header)
            .is_some_and(|(name, header)| header.cells.iter().any(|cell| cell.value == name))
    }
}

/// A line of prose that is not blank.
struct Candidate<'d> {
    location: Location,
    text: &'d str,
    steps: Vec<NearStep<'d>>,
    /// Whether it is a bare line in Markdown, where only list items are steps.
    lacks_bullet: bool,
}

impl Candidate<'_> {
    fn exact_step(&self) -> Option<&NearStep<'_>> {
        // `* ` also starts the items of a list in prose.
        self.steps.first().filter(|step| step.slip == Slip::None && step.meaning != KeywordType::Unknown)
    }

    fn ends_like_a_sentence(&self) -> bool {
        self.text.ends_with(['.', ',', '。'])
    }
}

struct Finder<'d> {
    document: &'d Document,
    is_defined: &'d dyn Fn(&str) -> bool,
    found: Vec<Diagnostic>,
}

impl<'d> Finder<'d> {
    fn search(&mut self, prose: &'d [Prose], owner: Owner<'d>) {
        if prose.is_empty() {
            return;
        }
        let lines: Vec<_> = prose.iter().filter_map(|line| self.candidate(line)).collect();
        let laid_out_from = match owner {
            Owner::Scenario(scenario) => self.first_laid_out_as_step(&lines, scenario),
            _ => lines.len(),
        };
        let (mut after_lost_heading, mut after_prose) = (false, false);
        for (index, line) in lines.iter().enumerate() {
            if self.found.len() >= MAX_ERRORS_PER_FILE {
                return;
            }
            let problem = if let Some(heading) = self.lost_heading(line, &lines[index + 1..], owner) {
                after_lost_heading = true;
                Some(heading)
            } else if after_lost_heading {
                // Mending the heading mends the steps under it.
                None
            } else {
                self.lost_step(line, owner, index >= laid_out_from, after_prose)
            };
            after_prose = problem.is_none() && !line.text.ends_with(['.', ':']);
            self.found.extend(problem.map(|problem| problem.at(&self.document.source, line.location)));
        }
    }

    fn candidate(&self, prose: &'d Prose) -> Option<Candidate<'d>> {
        let mut text = prose.text.trim();
        let indent = prose.text.chars().take_while(|c| c.is_whitespace()).count();
        let mut lacks_bullet = false;
        if self.document.source.is_markdown() {
            lacks_bullet = !text.starts_with(['*', '+', '-']);
            text = text.trim_start_matches(['#', '*', '+', '-', ' ']);
        }
        let location = Location { line: prose.line, column: indent as u32 + 1 };
        (!text.is_empty()).then(|| Candidate {
            location,
            text,
            steps: near_steps(self.document.dialect, text),
            lacks_bullet,
        })
    }

    /// The index from which all lines look like steps (or their tables) and are indented like the
    /// real steps that follow.
    fn first_laid_out_as_step(&self, lines: &[Candidate<'_>], scenario: &Scenario) -> usize {
        let column =
            scenario.steps.first().filter(|_| !self.document.source.is_markdown()).map(|step| step.location.column);
        let mut in_doc_string = false;
        let last_prose = lines.iter().rposition(|line| {
            let is_fence = line.text.starts_with("\"\"\"") || line.text.starts_with("```");
            in_doc_string ^= is_fence;
            let is_argument = is_fence || in_doc_string || line.text.starts_with('|');
            let is_step = column.is_none_or(|column| column == line.location.column)
                && !line.ends_like_a_sentence()
                && (!line.steps.is_empty() || self.text_after_first_word_is_defined(line));
            !is_argument && !is_step
        });
        last_prose.map_or(0, |index| index + 1)
    }

    /// Catches a keyword that is missing, badly mangled or from another language.
    fn text_after_first_word_is_defined(&self, line: &Candidate<'_>) -> bool {
        (self.is_defined)(line.text)
            || line.text.split_once(' ').is_some_and(|(_, rest)| (self.is_defined)(rest.trim()))
    }

    fn lost_step(
        &self,
        line: &Candidate<'_>,
        owner: Owner<'_>,
        laid_out: bool,
        after_prose: bool,
    ) -> Option<Diagnostic> {
        let is_list_item = matches!(owner, Owner::Markdown) && !line.lacks_bullet && !line.ends_like_a_sentence();
        let stands_like_a_step = is_list_item || (laid_out && !after_prose);
        // A line with placeholders matches no definition until they are filled in.
        let is_known = |text: &str| (self.is_defined)(text) || (laid_out && owner.has_column_in(text));
        let is_lost = |step: &&NearStep<'_>| {
            let may_be_prose = match step.meaning {
                // `* ` after a sentence starts a list.
                KeywordType::Unknown if !matches!(owner, Owner::Scenario(_)) => true,
                _ => step.slip == Slip::Plausible && !laid_out,
            };
            let continues_prose = after_prose && may_be_prose;
            (step.slip == Slip::Unlikely && stands_like_a_step) || (!continues_prose && is_known(step.rest))
        };
        let help = match line.steps.iter().find(is_lost) {
            Some(step) if line.lacks_bullet => {
                format!("in Markdown a step is a list item: `* {}{}`", step.keyword, clip(step.rest))
            }
            Some(step) if step.slip == Slip::None => {
                format!("put a `{}:` line above it", self.document.dialect.heading_keyword(Heading::Scenario))
            }
            Some(step) => step_advice(line.text, step.keyword, &format!("{}{}", step.keyword, clip(step.rest))),
            None if laid_out && !after_prose && self.text_after_first_word_is_defined(line) => {
                format!("start it with a step keyword of the file's language, `{}`", self.document.dialect.code)
            }
            None => return None,
        };
        Some(Diagnostic::error("this looks like a step, but it is read as description and never runs").help(help))
    }

    fn lost_heading(&self, line: &Candidate<'_>, below: &[Candidate<'_>], owner: Owner<'_>) -> Option<Diagnostic> {
        let near = near_heading(self.document.dialect, line.text).filter(|_| line.exact_step().is_none())?;
        if !self.has_content(line, &near, below, owner) {
            return None;
        }
        let help = match owner {
            Owner::Markdown if near.is_exact => format!("in Markdown write it as `## {}:`", near.keyword),
            Owner::Scenario(Scenario { title, .. }) | Owner::Other(title) if near.is_exact => {
                format!(
                    "`{}:` cannot stand under the `{}:` of line {}",
                    near.keyword, title.keyword, title.location.line
                )
            }
            _ => format!("did you mean `{}:`?", near.keyword),
        };
        Some(Diagnostic::error("this looks like a heading, but it is read as description").help(help))
    }

    /// Whether what follows a would-be heading is what would follow a real one.
    fn has_content(&self, line: &Candidate<'_>, near: &NearHeading, below: &[Candidate<'_>], owner: Owner<'_>) -> bool {
        // A lost scenario may have a few lines of description of its own.
        let nearby = &below[..below.len().min(if near.has_colon { 8 } else { 1 })];
        let Some(index) = nearby.iter().position(|next| next.exact_step().is_some()) else {
            let is_typo = near.has_colon
                && !near.is_exact
                && near.heading != Heading::Examples
                && !near.keyword.starts_with("Example");
            return match owner {
                // The steps that follow were parsed, but joined the wrong scenario.
                Owner::Scenario(scenario) => {
                    below.is_empty() && !scenario.steps.is_empty() && is_typo && near.heading == Heading::Scenario
                }
                Owner::Markdown => {
                    is_typo && self.document.source.line(line.location.line).trim_start().starts_with('#')
                }
                Owner::Other(_) => false,
            };
        };
        let first = &below[index];
        let is_defined = first.exact_step().is_some_and(|step| (self.is_defined)(step.rest));
        let has_second = below.get(index + 1).is_some_and(|next| next.exact_step().is_some());
        let is_indented = first.location.column > line.location.column;
        let reads_as_prose = first.ends_like_a_sentence() || line.ends_like_a_sentence();
        is_defined || (!reads_as_prose && (has_second || (index == 0 && (is_indented || near.has_colon))))
    }
}
