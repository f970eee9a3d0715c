//! Recognises each kind of line, in a plain or a Markdown file.

use super::ast::{Document, Step, Tag, Title};
use super::line::Line;
use super::space::trim;
use super::{Dialect, Heading, markdown};
use crate::source::{Location, Source};

#[derive(Clone, Copy)]
pub struct Syntax<'f> {
    pub source: &'f Source,
    pub dialect: &'static Dialect,
    pub is_markdown: bool,
}

impl<'f> Syntax<'f> {
    /// The syntax that the document was read with.
    pub fn of(document: &'f Document) -> Self {
        Self { source: &document.source, dialect: document.dialect, is_markdown: document.source.is_markdown() }
    }

    /// The kind of heading that the line is, wherever it stands.
    pub fn heading(self, line: &Line<'_>) -> Option<Heading> {
        use Heading::{Background, Examples, Feature, Rule, Scenario};
        [Feature, Rule, Background, Scenario, Examples].into_iter().find(|kind| self.title(*kind, line).is_some())
    }

    pub fn title(self, heading: Heading, line: &Line<'_>) -> Option<Title> {
        let text = if self.is_markdown { markdown::after_hashes(line.text)? } else { line.text };
        let (keyword, name) = self.dialect.heading_at(heading, text)?;
        let location = self.start_of(text, line);
        let name = trim(name).to_owned();
        Some(Title { location, keyword, name, tags: Vec::new(), description: Vec::new() })
    }

    /// The line must be a slice of the file's text, which the step shares.
    pub fn step(self, line: &Line<'_>) -> Option<Step> {
        let text = if self.is_markdown { markdown::after_bullet(line.text)? } else { line.text };
        let (keyword, keyword_type) = self.dialect.step_at(text)?;
        if self.is_markdown && keyword == "* " {
            return None;
        }
        let location = self.start_of(text, line);
        let text = self.source.share(trim(&text[keyword.len()..]));
        Some(Step { location, keyword, keyword_type, text, table: Vec::new(), doc_string: None })
    }

    /// Where `suffix` starts in `line`.
    fn start_of(self, suffix: &str, line: &Line<'_>) -> Location {
        line.location(if self.is_markdown { line.text[..line.text.len() - suffix.len()].chars().count() } else { 0 })
    }

    /// The tags of a tag line, or the place of a malformed one.
    pub fn tags(self, line: &Line<'_>) -> Option<Result<Vec<Tag>, Location>> {
        if self.is_markdown {
            return Some(markdown::tags(line)).filter(|tags| !tags.is_empty()).map(Ok);
        }
        matches!(line.text.as_bytes(), [b'@', ..]).then(|| line.tags())
    }

    pub fn is_row(self, line: &Line<'_>) -> bool {
        if self.is_markdown { markdown::is_row(line) } else { matches!(line.text.as_bytes(), [b'|', ..]) }
    }

    pub fn is_comment(self, line: &Line<'_>) -> bool {
        if self.is_markdown { markdown::is_separator(line) } else { matches!(line.text.as_bytes(), [b'#', ..]) }
    }

    /// The fence, if the line opens a doc string.
    pub fn fence<'s>(self, line: &Line<'s>) -> Option<&'s str> {
        match line.text.as_bytes() {
            [b'`', ..] if self.is_markdown => markdown::fence(line.text),
            [b'`', b'`', b'`', ..] | [b'"', b'"', b'"', ..] if !self.is_markdown => Some(&line.text[..3]),
            _ => None,
        }
    }

    pub fn closes(self, fence: &str, line: &Line<'_>) -> bool {
        if self.is_markdown { line.text == fence } else { line.text.starts_with(fence) }
    }

    /// Whether the line means nothing to Gherkin, wherever it stands.
    pub fn is_blank(self, line: &Line<'_>) -> bool {
        use Heading::{Background, Examples, Rule, Scenario};
        line.text.is_empty()
            || (self.is_markdown
                && self.tags(line).is_none()
                && [Rule, Background, Scenario, Examples].iter().all(|heading| self.title(*heading, line).is_none())
                && !self.is_row(line)
                && !self.is_comment(line)
                && self.fence(line).is_none()
                && self.step(line).is_none())
    }

    /// The code in a `# language:` line.
    pub fn language<'s>(self, line: &Line<'s>) -> Option<&'s str> {
        let rest = trim(line.text.strip_prefix('#')?).strip_prefix("language")?;
        let code = trim(trim(rest).strip_prefix(':')?);
        let is_code = !code.is_empty() && code.bytes().all(|b| b.is_ascii_alphabetic() || b == b'-' || b == b'_');
        (is_code && !self.is_markdown).then_some(code)
    }
}
