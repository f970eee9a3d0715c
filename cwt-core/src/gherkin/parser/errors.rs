//! The words of parse errors.

use super::{Parser, Position};
use crate::diagnostic::{Diagnostic, clip};
use crate::gherkin::line::Line;
use crate::gherkin::near_miss::{keyword_advice, with_heading_fix, with_step_fix};
use crate::gherkin::space::trim;
use crate::gherkin::{Dialect, Heading};
use crate::source::Location;

impl Parser<'_> {
    pub(super) fn report(&mut self, location: Location, message: &str, help: Option<String>) {
        self.errors.push(Diagnostic { help, ..Diagnostic::error(message).at(self.source, location) });
    }

    /// What may come next, as a list in words.
    pub(super) fn expected(&self) -> String {
        let mut choices = Vec::new();
        match self.position {
            _ if self.tags.is_some() => {}
            Position::Step { takes_rows, takes_doc_string } => {
                choices.push("a step".to_owned());
                choices.extend(takes_rows.then(|| "a table row".to_owned()));
                choices.extend(takes_doc_string.then(|| "a doc string".to_owned()));
            }
            Position::ExamplesTable => choices.push("a table row".to_owned()),
            _ => {}
        }
        let headings = self.allowed_headings().iter();
        choices.extend(headings.map(|heading| format!("`{}:`", self.syntax.dialect.heading_keyword(*heading))));
        format!("{} or a tag", choices.join(", "))
    }

    pub(super) fn report_unexpected(&mut self, line: &Line<'_>) {
        let message = format!("expected {}, but found `{}`", self.expected(), clip(trim(line.text)));
        let mut error = Diagnostic::error(message).at(self.source, line.location(0));
        error.help = self.likely_cause(line);
        // As in the advice, a heading is the likelier reading, so its fix takes the place of a step's.
        if error.help.is_some() && self.feature.is_some() && !self.syntax.is_markdown {
            error =
                with_heading_fix(with_step_fix(error, self.syntax.dialect, line.text), self.syntax.dialect, line.text);
        }
        self.errors.push(error);
    }

    fn likely_cause(&self, line: &Line<'_>) -> Option<String> {
        if self.feature.is_none() {
            // Trying every dialect is slow, so only the first error does.
            let mut dialects = Dialect::codes().take_while(|_| self.errors.is_empty()).filter_map(Dialect::named);
            let dialect = dialects.find(|dialect| dialect.heading_at(Heading::Feature, line.text).is_some())?;
            return Some(format!("for this language, start the file with `# language: {}`", dialect.code));
        }
        if self.syntax.title(Heading::Feature, line).is_some() {
            return Some("a file holds one feature: move this one to a file of its own".into());
        }
        if self.syntax.title(Heading::Background, line).is_some() {
            return Some("a background comes before the first scenario, and has no tags".into());
        }
        keyword_advice(self.syntax.dialect, line.text)
    }

    pub(super) fn report_early_end(&mut self, expected: &str, help: Option<String>) {
        let location = Location { line: self.line_count + 1, column: 0 };
        self.report(location, &format!("expected {expected}, but the file ends"), help);
    }

    pub(super) fn report_unclosed(&mut self, opening: &Line<'_>, fence: &str) {
        let help = if self.syntax.is_markdown {
            format!("put {fence} on a line of its own, with not even a space after it")
        } else {
            format!("put {fence} on a line of its own")
        };
        self.report_early_end(&format!("{fence} to close the doc string of line {}", opening.number), Some(help));
    }

    pub(super) fn report_language(&mut self, line: &Line<'_>, code: &str) {
        let help = format!("the languages are {}", Dialect::codes().collect::<Vec<_>>().join(", "));
        self.report(line.location(0), &format!("Gherkin has no language `{}`", clip(code)), Some(help));
    }
}
