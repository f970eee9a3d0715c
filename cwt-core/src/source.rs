//! The text of a feature file, and places in it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Starts the comment in which a saved feature has its data files, as JSON. The number is the format's version, and the
/// control character keeps it apart from what people type.
const DATA_COMMENT: &str = "\n#\u{1e}cwt-examples-1 ";
/// The same for the tags that settings have added.
const TAGS_COMMENT: &str = "\n#\u{1e}cwt-tags-1 ";

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The line.
    pub line: u32,
    /// The column; 0 at the end of the file, where there is none.
    pub column: u32,
}

/// A feature file's name and text.
#[derive(Debug)]
pub struct Source {
    /// The path as it is shown to the user.
    pub path: Arc<str>,
    /// The text, without a byte-order mark.
    pub text: Arc<String>,
    /// The files that its `@examples` tags name.
    pub data_files: Vec<DataFile>,
    added_tags: OnceLock<Vec<AddedTags>>,
    line_starts: OnceLock<Vec<usize>>,
}

/// Tags that one table of the settings gives to scenarios of a file.
#[derive(Debug, Serialize, Deserialize)]
pub struct AddedTags {
    /// Each with its `@`.
    pub tags: Vec<Arc<str>>,
    /// Where the table is.
    pub place: Arc<str>,
    /// The lines of the scenarios.
    pub lines: BTreeSet<u32>,
}

/// The content of a file that `@examples` names.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct DataFile {
    /// As the tag has it.
    pub name: String,
    /// The header and the rows, all of one length, each with its line.
    pub rows: Vec<(u32, Vec<String>)>,
}

impl Source {
    /// Wraps the text of the file at `path`.
    pub fn new(path: &str, text: String) -> Arc<Self> {
        Self::with_data(path, text, Vec::new())
    }

    /// The same for a feature that has data files.
    pub fn with_data(path: &str, mut text: String, data_files: Vec<DataFile>) -> Arc<Self> {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self {
            path: path.into(),
            text: Arc::new(text),
            data_files,
            added_tags: OnceLock::new(),
            line_starts: OnceLock::new(),
        })
    }

    /// Gives scenarios more tags than the text does. Which those are is known only once it is parsed. A second call does nothing.
    pub fn add_tags(&self, added: Vec<AddedTags>) {
        let _ = self.added_tags.set(added);
    }

    /// The tags that have been added to the scenario at this line.
    pub fn tags_added_at(&self, line: u32) -> impl Iterator<Item = &AddedTags> {
        self.added_tags.get().into_iter().flatten().filter(move |added| added.lines.contains(&line))
    }

    /// The text with its data files and added tags in last comments, so that another process or a later merge needs no other file.
    pub fn saved(&self) -> Cow<'_, str> {
        let mut text = Cow::Borrowed(self.text.as_str());
        add_comment(&mut text, DATA_COMMENT, &self.data_files);
        add_comment(&mut text, TAGS_COMMENT, self.added_tags.get().map_or(&[], Vec::as_slice));
        text
    }

    /// Reads what [`saved`](Self::saved) has given.
    pub fn restored(path: &str, mut saved: String) -> Arc<Self> {
        let tags = take_comment(&mut saved, TAGS_COMMENT);
        let files = take_comment(&mut saved, DATA_COMMENT);
        let source = Self::with_data(path, saved, files);
        source.add_tags(tags);
        source
    }

    /// How a path that starts in this file's folder is shown.
    pub fn path_beside(&self, name: &str) -> String {
        format!("{}{name}", self.path.rfind(['/', '\\']).map_or("", |last| &self.path[..=last]))
    }

    /// Whether this is Markdown with Gherkin in it.
    pub fn is_markdown(&self) -> bool {
        self.path.rsplit('.').next().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
    }

    /// Shares `part`, which must be a slice of this file's text.
    pub fn share(&self, part: &str) -> Text {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Text { whole: Arc::clone(&self.text), start: start as u32, end: (start + part.len()) as u32 }
    }

    /// The line with this number, or an empty one past the end.
    pub fn line(&self, number: u32) -> &str {
        self.text[self.line_start(number)..].lines().next().unwrap_or_default()
    }

    /// Where the text on this line starts.
    pub fn start_of(&self, line: u32) -> Location {
        Location { line, column: 1 + self.line(line).chars().take_while(|it| it.is_whitespace()).count() as u32 }
    }

    /// How many bytes of the text come before a place.
    pub fn offset(&self, Location { line, column }: Location) -> usize {
        let before = self.line(line).chars().take(column.saturating_sub(1) as usize);
        self.line_start(line) + before.map(char::len_utf8).sum::<usize>()
    }

    fn line_start(&self, number: u32) -> usize {
        let starts = self
            .line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        starts.get(number as usize - 1).copied().unwrap_or(self.text.len())
    }
}

fn add_comment<T: Serialize>(text: &mut Cow<'_, str>, start: &str, items: &[T]) {
    if !items.is_empty() {
        *text.to_mut() += &format!("{start}{}", serde_json::to_string(items).expect("they are only texts and numbers"));
    }
}

fn take_comment<T: DeserializeOwned>(text: &mut String, start: &str) -> Vec<T> {
    let read = |(rest, items): (&str, &str)| Some((rest.len(), serde_json::from_str(items).ok()?));
    let (length, items) = text.rsplit_once(start).and_then(read).unwrap_or((text.len(), Vec::new()));
    text.truncate(length);
    items
}

/// A step's text. Most are a piece of their file, and copying each would be a fifth of a run's memory.
#[derive(Clone)]
pub struct Text {
    whole: Arc<String>,
    start: u32,
    end: u32,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { start: 0, end: text.len() as u32, whole: Arc::new(text) }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.whole[self.start as usize..self.end as usize]
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self)
    }
}
