//! Finds doc strings that do not end where their author meant, and so hide text or steps.

use super::problems::error_at;
use crate::diagnostic::Diagnostic;
use crate::gherkin::Heading;
use crate::gherkin::ast::{DocString, Document, Scenario, Step};
use crate::gherkin::line::Line;
use crate::gherkin::space::trim;
use crate::gherkin::syntax::Syntax;
use crate::limits::MAX_ERRORS_PER_FILE;

/// Some people align keywords on the right, so that `And` starts this much further in than `Given`.
const KEYWORD_SHIFT: u32 = 2;

/// The media types that say that a doc string holds Gherkin.
const GHERKIN_MEDIA_TYPES: [&str; 3] = ["gherkin", "feature", "cucumber"];

/// At most one error for each doc string.
pub fn broken_fences(document: &Document, is_defined: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
    let syntax = Syntax::of(document);
    let mut errors = Vec::new();
    for scenario in document.backgrounds_and_scenarios() {
        for step in &scenario.steps {
            if let Some(doc_string) = &step.doc_string
                && errors.len() < MAX_ERRORS_PER_FILE
            {
                let block = Block { document, syntax, scenario, step, doc_string };
                errors.extend(block.closed_on_first_line().or_else(|| block.overrun(is_defined)));
            }
        }
    }
    errors
}

/// A doc string and what it belongs to.
struct Block<'d> {
    document: &'d Document,
    syntax: Syntax<'d>,
    scenario: &'d Scenario,
    step: &'d Step,
    doc_string: &'d DocString,
}

impl Block<'_> {
    /// The lines after the opening fence that are not blank, the closing fence included.
    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let numbered = (self.doc_string.location.line..).zip(self.doc_string.as_written.lines()).skip(1);
        numbered.map(|(number, text)| Line::new(number, text)).filter(|line| !line.text.is_empty())
    }

    fn closed_on_first_line(&self) -> Option<Diagnostic> {
        let DocString { location, last_line, delimiter, media_type, .. } = self.doc_string;
        (!media_type.is_empty() && media_type.contains(delimiter)).then(|| {
            let message =
                format!("a doc string cannot close on its first line, so this one goes on to line {last_line}");
            error_at(self.document, *location, message, format!("put each {delimiter} on a line of its own"))
        })
    }

    /// The first line that shows that the doc string was meant to end elsewhere.
    fn overrun(&self, is_defined: &dyn Fn(&str) -> bool) -> Option<Diagnostic> {
        let DocString { location, delimiter, media_type, has_odd_line, .. } = self.doc_string;
        let step_column = self.step.location.column;
        let scenario_column = self.scenario.title.location.column;
        // Text that is meant for the doc string does not start to the left of its fence. That tells
        // nothing if the fence is level with the steps, so then the words of a line must tell.
        let mut margin = location.column - 1;
        let mut goes_by_words = location.column <= step_column && !GHERKIN_MEDIA_TYPES.contains(&&**media_type);
        if !goes_by_words && !has_odd_line {
            return None;
        }
        for (index, line) in self.lines().enumerate() {
            if let Some(after) = line.text.strip_prefix(&**delimiter) {
                return self.text_after_fence(&line, after);
            }
            if line.indent >= margin && !goes_by_words {
                continue;
            }
            let heading = if line.text.as_bytes().contains(&b':') { self.syntax.heading(&line) } else { None };
            let step = self.syntax.step(&line);
            if heading == Some(Heading::Feature) {
                // A whole feature may be pasted in with no indentation.
                goes_by_words = false;
                margin = margin.min(line.indent);
            } else if index == 0 && (heading.is_some() || step.is_some()) {
                // A text that starts as Gherkin is Gherkin on purpose.
                goes_by_words = false;
            }
            let sticks_out = line.indent < margin;
            let is_swallowed = match (heading.and_then(|heading| self.syntax.title(heading, &line)), step) {
                (Some(title), _) if sticks_out => title.location.column >= scenario_column,
                (_, Some(step)) if sticks_out => step.location.column.abs_diff(step_column) <= KEYWORD_SHIFT,
                _ if !goes_by_words => false,
                (Some(title), _) => heading == Some(Heading::Scenario) && title.location.column == scenario_column,
                (_, Some(step)) => step.location.column == step_column && is_defined(&step.text),
                (None, None) => false,
            };
            if is_swallowed {
                return Some(self.swallowed(&line));
            }
        }
        None
    }

    fn swallowed(&self, line: &Line<'_>) -> Diagnostic {
        let DocString { location, delimiter, .. } = self.doc_string;
        let message = format!("this line is inside the doc string of line {}, so it never runs", location.line);
        let help = format!(
            "close the doc string above it, with {delimiter} on a line of its own\n\
             if it is part of the text, indent it as far as the fence, and open the doc string with {delimiter}gherkin"
        );
        error_at(self.document, line.location(0), message, help)
    }

    /// Plain Gherkin drops what follows a closing fence. In Markdown the fence then closes nothing.
    fn text_after_fence(&self, line: &Line<'_>, after: &str) -> Option<Diagnostic> {
        let DocString { location, delimiter, .. } = self.doc_string;
        let (is_harmless, effect) = if self.syntax.is_markdown {
            (after.is_empty(), "keeps it from closing")
        } else {
            (trim(after).is_empty() || trim(after).starts_with('#'), "is dropped, and the fence closes")
        };
        (!is_harmless).then(|| {
            let what = if trim(after).is_empty() { "white space" } else { "text" };
            let message = format!("the {what} after this fence {effect} the doc string of line {}", location.line);
            let help = format!("end that doc string with {delimiter} on a line of its own, with nothing after it");
            error_at(self.document, line.location(0), message, help)
        })
    }
}
