//! Finds steps and headings that the grammar read as description, and so would never run.
//!
//! Descriptions are free prose, so resembling a step is not enough. There must be evidence: a
//! definition that matches the rest of the line, or a place and shape that only a step has.

use super::markdown;
use super::problems::{LOST_ROW, error_at, in_file_order};
use super::prose::{Candidate, Marker, indent};
use crate::diagnostic::{Diagnostic, clip};
use crate::gherkin::ast::{Document, Examples, Prose, Scenario, Step, Title};
use crate::gherkin::line::Line;
use crate::gherkin::near_miss::{
    NearHeading, NearStep, Slip, is_keyword_like, near_heading, step_advice, with_heading_fix, with_step_fix,
};
use crate::gherkin::syntax::Syntax;
use crate::gherkin::{Dialect, Heading, KeywordType};
use crate::limits::MAX_ERRORS_PER_FILE;
use crate::placeholder::placeholders;
use crate::source::Location;

/// A lost scenario may have a few lines of description of its own before its steps.
const NEARBY: usize = 8;

/// Reports each lost line. `is_defined` tells whether a text matches a definition that spells
/// out enough of it to be no accident, which a catch-all does not.
pub fn lost_lines(document: &Document, is_defined: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
    let mut finder = Finder { document, is_defined, found: Vec::new() };
    for section in document.sections() {
        finder.search(&section.title.description, Owner::Other(&section.title));
        for scenario in section.background.iter().chain(&section.scenarios) {
            finder.search(&scenario.title.description, Owner::Scenario(scenario));
            for examples in &scenario.examples {
                finder.search(&examples.title.description, Owner::Other(&examples.title));
                finder.found.extend(unopened_row(document, examples));
            }
        }
    }
    if document.source.is_markdown() {
        let steps: Vec<_> = document
            .backgrounds_and_scenarios()
            .flat_map(|scenario| &scenario.steps)
            .map(|step| (step.location.line, step.last_line()))
            .collect();
        finder.search(&document.markdown_prose, Owner::Markdown(&steps));
        finder.found.extend(markdown::dropped_lines(document));
    }
    in_file_order(finder.found)
}

/// A first row that lacks its first `|` is description, and the second becomes the header.
fn unopened_row(document: &Document, examples: &Examples) -> Option<Diagnostic> {
    let mut lines = examples.title.description.iter().filter(|_| !document.source.is_markdown());
    let row = lines.find(|line| line.text.trim_end().ends_with('|'))?;
    let location = Location { line: row.line, column: indent(&row.text) + 1 };
    Some(error_at(document, location, LOST_ROW, "start each row with `|`").replacing("", "| "))
}

/// What a run of prose belongs to.
#[derive(Clone, Copy)]
enum Owner<'d> {
    /// A scenario or background, whose steps follow the prose.
    Scenario(&'d Scenario),
    /// A heading that takes no steps.
    Other(&'d Title),
    /// A Markdown file, with the first and last line of each of its steps.
    Markdown(&'d [(u32, u32)]),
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

/// Where a line stands.
#[derive(Clone, Copy)]
struct Surroundings {
    /// Among the steps, and set out as they are.
    is_laid_out: bool,
    /// Right under an unfinished sentence, which it may continue.
    is_in_sentence: bool,
    /// Anywhere under a line of prose.
    is_under_prose: bool,
}

struct Finder<'d> {
    document: &'d Document,
    is_defined: &'d dyn Fn(&str) -> bool,
    found: Vec<Diagnostic>,
}

impl Finder<'_> {
    fn search(&mut self, prose: &[Prose], owner: Owner<'_>) {
        if prose.is_empty() {
            return;
        }
        let lines: Vec<_> = prose.iter().filter_map(|line| Candidate::of(line, self.document)).collect();
        let laid_out_from = match owner {
            Owner::Scenario(scenario) => self.first_laid_out_as_step(&lines, scenario),
            _ => lines.len(),
        };
        let mut is_under_lost_heading = false;
        let mut last_prose = None::<&Candidate<'_>>;
        for (index, line) in lines.iter().enumerate() {
            let problem = if let Some(heading) = self.lost_heading(line, &lines[index + 1..], owner) {
                // In Markdown the lines that follow may be far away, under another heading.
                is_under_lost_heading = !matches!(owner, Owner::Markdown(_));
                Some(heading)
            } else if is_under_lost_heading {
                // Mending the heading mends the steps under it.
                None
            } else {
                let surroundings = Surroundings {
                    is_laid_out: index >= laid_out_from || self.is_among_markdown_steps(line, owner),
                    is_in_sentence: !self.is_markdown_item(line)
                        && last_prose.is_some_and(|above| {
                            above.location.line + 1 == line.location.line && !above.text.ends_with(['.', ':'])
                        }),
                    is_under_prose: last_prose.is_some(),
                };
                self.lost_step(line, owner, surroundings)
            };
            match problem {
                Some(_) if self.found.len() >= MAX_ERRORS_PER_FILE => return,
                Some((message, advice)) => {
                    let help = format!("{advice}\nif it is prose, reword it or make it a comment");
                    let error = Diagnostic::error(message).at(&self.document.source, line.location).help(help);
                    self.found.push(match (self.document.source.is_markdown(), is_under_lost_heading) {
                        (true, _) => error,
                        (false, true) => with_heading_fix(error, self.document.dialect, line.text),
                        (false, false) => with_step_fix(error, self.document.dialect, line.text),
                    });
                }
                None => last_prose = Some(line),
            }
        }
    }

    /// The index from which all lines look like steps, or their arguments, and are indented about
    /// as the real steps that follow.
    fn first_laid_out_as_step(&self, lines: &[Candidate<'_>], scenario: &Scenario) -> usize {
        let column =
            scenario.steps.first().filter(|_| !self.document.source.is_markdown()).map(|step| step.location.column);
        let mut is_in_doc_string = false;
        let last_prose = lines.iter().rposition(|line| {
            let is_fence = line.text.starts_with("\"\"\"") || line.text.starts_with("```");
            is_in_doc_string ^= is_fence;
            let is_argument = is_fence || is_in_doc_string || line.text.starts_with('|');
            let is_step = column.is_none_or(|column| column.abs_diff(line.location.column) <= 1)
                && !line.ends_like_a_sentence()
                && (!line.steps.is_empty() || self.lacks_only_a_keyword(line));
            !is_argument && !is_step
        });
        last_prose.map_or(0, |index| index + 1)
    }

    /// Catches a keyword that is missing, badly mangled or from another language.
    fn lacks_only_a_keyword(&self, line: &Candidate<'_>) -> bool {
        let in_english = Dialect::english().step_at(line.text).map(|(_, meaning)| meaning);
        let has_strange_keyword =
            |(word, rest): (&str, &str)| (self.is_defined)(rest.trim()) && is_keyword_like(self.document.dialect, word);
        (line.steps.is_empty() && in_english.is_some_and(|meaning| meaning != KeywordType::Unknown))
            || (self.is_defined)(line.text)
            || line.text.split_once(' ').is_some_and(has_strange_keyword)
    }

    /// The message and the advice, if the line is a lost step.
    fn lost_step(
        &self,
        line: &Candidate<'_>,
        owner: Owner<'_>,
        surroundings: Surroundings,
    ) -> Option<(&'static str, String)> {
        let takes_steps = !matches!(owner, Owner::Other(_));
        let is_lost = |step: &&NearStep<'_>| {
            let is_list_in_prose = !takes_steps
                && surroundings.is_under_prose
                && (line.marker == Marker::ListItem || step.meaning == KeywordType::Unknown);
            let goes_on = surroundings.is_in_sentence
                && (step.slip == Slip::Plausible || line.text.starts_with(char::is_lowercase));
            let is_known = || {
                (self.is_defined)(step.rest)
                    || (step.slip != Slip::Plausible || surroundings.is_laid_out) && owner.has_column_in(step.rest)
            };
            match () {
                () if surroundings.is_laid_out && !goes_on && step.slip != Slip::Plausible => true,
                () if surroundings.is_laid_out && self.is_markdown_item(line) && differs_only_in_case(line, step) => {
                    true
                }
                () if is_list_in_prose || (goes_on && !surroundings.is_laid_out) => false,
                () => is_known(),
            }
        };
        let is_markdown = self.document.source.is_markdown();
        // Any reading may show that the line is lost, but the advice names the nearest keyword.
        let nearest = |lost: &NearStep<'_>| line.steps.iter().find(|step| step.rest == lost.rest);
        let advice = match line.steps.iter().find(is_lost).and_then(nearest) {
            Some(step) if step.slip != Slip::None => {
                step_advice(line.text, step.keyword, &format!("{}{}", step.keyword, clip(step.rest)))
            }
            Some(_) if !takes_steps => {
                format!("put a `{}:` line above it", self.document.dialect.heading_keyword(Heading::Scenario))
            }
            Some(_) if is_markdown => format!("in Markdown a step is a plain list item: `* {}`", clip(line.text)),
            Some(_) => format!("did you mean `{}`?", clip(line.text)),
            None if surroundings.is_laid_out && !surroundings.is_in_sentence && self.lacks_only_a_keyword(line) => {
                format!("start it with a step keyword of the file's language, `{}`", self.document.dialect.code)
            }
            None => return None,
        };
        Some(("this looks like a step, but it is read as description and never runs", advice))
    }

    /// The message and the advice, if the line is a lost heading.
    fn lost_heading(
        &self,
        line: &Candidate<'_>,
        below: &[Candidate<'_>],
        owner: Owner<'_>,
    ) -> Option<(&'static str, String)> {
        let near = near_heading(self.document.dialect, line.text)
            .filter(|_| line.exact_step().is_none() && line.marker != Marker::ListItem)?;
        let has_steps = match owner {
            Owner::Markdown(steps) => {
                (near.has_colon || line.marker != Marker::None) && self.is_above_real_step(line, steps)
            }
            Owner::Scenario(scenario) if below.is_empty() => takes_steps_of(line, &near, scenario),
            _ => self.is_above_lost_steps(line, &near, below) || self.is_above_star_steps(line, &near, below),
        };
        let advice = match owner {
            Owner::Markdown(_) if near.is_exact => format!("in Markdown write it as `## {}:`", near.keyword),
            Owner::Scenario(Scenario { title, .. }) | Owner::Other(title) if near.is_exact => {
                format!(
                    "`{}:` cannot stand under the `{}:` of line {}",
                    near.keyword, title.keyword, title.location.line
                )
            }
            _ => format!("did you mean `{}:`?", near.keyword),
        };
        has_steps.then_some(("this looks like a heading, but it is read as description", advice))
    }

    fn is_markdown_item(&self, line: &Candidate<'_>) -> bool {
        line.marker == Marker::ListItem && self.document.source.is_markdown()
    }

    /// Whether the line stands where a Markdown step would: next to one, or first in a scenario's list.
    fn is_among_markdown_steps(&self, line: &Candidate<'_>, owner: Owner<'_>) -> bool {
        let Owner::Markdown(steps) = owner else { return false };
        if line.marker == Marker::Heading || line.ends_like_a_sentence() {
            return false;
        }
        let source = &self.document.source;
        let own = line.location.line;
        let is_item = line.marker == Marker::ListItem;
        // The items of one list may have blank lines between them.
        let is_neighbour = |number: &u32| !is_item || !source.line(*number).trim().is_empty();
        let (above, below) = steps.split_at(steps.partition_point(|(first, _)| *first < own));
        let takes_steps = |number: u32| {
            let heading = Syntax::of(self.document).heading(&Line::new(number, source.line(number)));
            matches!(heading, Some(Heading::Scenario | Heading::Background))
        };
        let follows = (1..own).rfind(is_neighbour).is_some_and(|previous| {
            above.last().is_some_and(|(_, last)| *last == previous) || (is_item && takes_steps(previous))
        });
        follows || below.first().is_some_and(|(first, _)| !(own + 1..*first).any(|between| is_neighbour(&between)))
    }

    /// Whether a step follows soon, with no other Markdown heading before it.
    fn is_above_real_step(&self, line: &Candidate<'_>, steps: &[(u32, u32)]) -> bool {
        let own = line.location.line;
        steps.get(steps.partition_point(|(first, _)| *first < own)).is_some_and(|(next, _)| {
            next - own <= NEARBY as u32
                && (own + 1..*next).all(|between| !self.document.source.line(between).trim_start().starts_with('#'))
        })
    }

    fn is_above_lost_steps(&self, line: &Candidate<'_>, near: &NearHeading, below: &[Candidate<'_>]) -> bool {
        let Some(first) =
            below.iter().take(if near.has_colon { NEARBY } else { 1 }).position(|next| next.exact_step().is_some())
        else {
            return false;
        };
        let steps: Vec<_> = below[first..].iter().take(NEARBY).map_while(Candidate::exact_step).collect();
        // Prose has lines that start with `When`, but seldom a `Given`, or a `Then` to go with it.
        let reads_as_steps =
            steps.iter().any(|step| matches!(step.meaning, KeywordType::Context | KeywordType::Outcome))
                && !below[first].ends_like_a_sentence()
                && !line.ends_like_a_sentence();
        let is_set_apart =
            steps.len() > 1 || (first == 0 && (near.has_colon || below[0].location.column > line.location.column));
        steps.iter().any(|step| (self.is_defined)(step.rest)) || (reads_as_steps && is_set_apart)
    }

    /// `* ` also starts the items of a list, so it takes a heading that has steps, and more evidence than other keywords.
    fn is_above_star_steps(&self, line: &Candidate<'_>, near: &NearHeading, below: &[Candidate<'_>]) -> bool {
        let is_remark = near.keyword.starts_with("Example") || line.ends_like_a_sentence();
        let leads_into_list = line.text.ends_with(':') && !near.has_colon;
        if !matches!(near.heading, Heading::Scenario | Heading::Background) || is_remark || leads_into_list {
            return false;
        }
        let reach = if near.has_colon { NEARBY } else { 1 };
        let Some(first) = below.iter().take(reach).position(|next| next.text.starts_with("* ")) else { return false };
        let mut steps = below[first..].iter().take(NEARBY).map_while(|next| next.text.strip_prefix("* "));
        let is_set_out_alike = |real: &Scenario| {
            let is_star_there = |step: &Step| {
                step.location.column == below[first].location.column
                    && self.document.source.line(step.location.line).trim_start().starts_with("* ")
            };
            real.title.location.column == line.location.column && real.steps.first().is_some_and(is_star_there)
        };
        steps.any(|text| (self.is_defined)(text.trim()))
            || (near.heading == Heading::Scenario
                && !below[first].ends_like_a_sentence()
                && self.document.backgrounds_and_scenarios().any(is_set_out_alike))
    }
}

/// Whether the steps under the last line of a description were meant for a scenario that it starts.
fn takes_steps_of(line: &Candidate<'_>, near: &NearHeading, scenario: &Scenario) -> bool {
    let is_set_out_as_heading = line.location.column == scenario.title.location.column;
    // `Example:` and the like also introduce a remark about the scenario itself.
    let is_remark = near.keyword.starts_with("Example") || line.ends_like_a_sentence();
    near.heading == Heading::Scenario
        && !scenario.steps.is_empty()
        && !is_remark
        && (near.has_colon || is_set_out_as_heading)
}

fn differs_only_in_case(line: &Candidate<'_>, step: &NearStep<'_>) -> bool {
    line.text.get(..step.keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(step.keyword))
}
