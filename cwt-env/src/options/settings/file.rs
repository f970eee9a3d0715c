//! Reads one settings file.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::lean::{Gather, SortedMap};
use cwt_core::source::{Location, Source};
use cwt_core::text::start_within;
use toml_edit::{Document, Item, Key, TableLike, Value};

use super::keys;
use crate::options::Options;
use crate::options::choice::{Choice, Origin};
use crate::options::flags::{Flag, Twin};

type Span = Option<Range<usize>>;

pub struct SettingsFile {
    pub source: Arc<Source>,
    /// The folder that its paths start from.
    base: PathBuf,
    pub profiles: SortedMap<String, Vec<Choice>>,
}

impl SettingsFile {
    /// Checks every profile, so that a mistake in the one for CI shows before it gets there.
    pub fn read(path: &Path, shown: &str, base: &Path) -> Result<Self, Diagnostic> {
        let text = std::fs::read_to_string(path).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => {
                Diagnostic::error(format!("{shown} is not UTF-8")).help("save it with the encoding UTF-8")
            }
            _ => {
                Diagnostic::error(format!("cannot read {shown}: {error}")).help("make it a readable file, or delete it")
            }
        })?;
        let source = Source::new(shown, text);
        let mut file = Self { source: Arc::clone(&source), base: base.to_owned(), profiles: SortedMap::new() };
        let document = Document::parse(source.text.as_str()).map_err(|error| {
            let problem = Diagnostic::error(format!("this is not valid TOML: {}", error.message()));
            file.place(problem.help("a line is KEY = VALUE, with text in quotes, as in tags = '@web'"), error.span())
        })?;
        for (key, item) in entries(document.as_table()) {
            let profiles = item.as_table_like().filter(|_| key.get() == "profile");
            let profiles = profiles.ok_or_else(|| file.outside_a_profile(key, item))?;
            for (name, item) in entries(profiles) {
                let profile = item.as_table_like().ok_or_else(|| file.outside_a_profile(name, item))?;
                let choices = file.profile(profile)?;
                file.profiles.insert(name.get().to_owned(), choices);
            }
        }
        Ok(file)
    }

    fn profile(&self, table: &dyn TableLike) -> Result<Vec<Choice>, Diagnostic> {
        let mut choices = Vec::new();
        for (key, item) in entries(table) {
            let flag = keys::flag_for(key.get()).map_err(|problem| self.place(problem, key.span()))?;
            let values: Vec<_> = match item {
                Item::Value(Value::Array(list)) if list.is_empty() => {
                    choices.push(self.choice(flag, None, list.span()));
                    continue;
                }
                Item::Value(Value::Array(list)) if flag.is_list() => list.iter().collect_vec(),
                Item::Value(value) => vec![value],
                _ => return Err(self.place(wrong_type(flag), key.span())),
            };
            for value in values {
                let texts =
                    texts(flag, value, item.is_array()).ok_or_else(|| self.place(wrong_type(flag), value.span()))?;
                texts.into_iter().map(|text| self.choice(flag, text, value.span())).append_to(&mut choices);
            }
        }
        let mut trial = Options::default();
        choices.iter().try_for_each(|choice| choice.apply(&mut trial))?;
        Ok(choices)
    }

    fn choice(&self, flag: &'static Flag, value: Option<String>, span: Span) -> Choice {
        let origin =
            Origin::File { source: Arc::clone(&self.source), location: self.location(span), base: self.base.clone() };
        Choice { flag, value: value.map(|value| self.with_whole_path(flag, value)), origin }
    }

    /// Each member runs in its own folder, and all must mean the same file.
    fn with_whole_path(&self, flag: &Flag, value: String) -> String {
        let start = match flag.value {
            "FILE" => 0,
            "KIND:FILE" => value.find(':').map_or(value.len(), |colon| colon + 1),
            _ => return value,
        };
        match value.split_at(start) {
            (_, "" | "-") => value,
            (kind, path) => format!("{kind}{}", self.base.join(path).display()),
        }
    }

    fn outside_a_profile(&self, key: &Key, item: &Item) -> Diagnostic {
        let name = clip(key.get());
        let help = match &*name {
            "profile" => {
                "a profile is a table such as [profile.ci], and --profile or CWT_PROFILE chooses it".to_owned()
            }
            _ if !item.is_table() => "put it under the heading [profile.default]".to_owned(),
            _ if keys::nearest(&name, ["profile"].into_iter()).is_some() => "did you mean `profile`?".to_owned(),
            "cwt" | "settings" => "call the table [profile.default]".to_owned(),
            _ => format!("call the table [profile.{name}]"),
        };
        self.place(Diagnostic::error(format!("`{name}` is outside any profile")).help(help), key.span())
    }

    fn place(&self, problem: Diagnostic, span: Span) -> Diagnostic {
        problem.at(&self.source, self.location(span))
    }

    fn location(&self, span: Span) -> Location {
        let before = start_within(&self.source.text, span.map_or(0, |span| span.start));
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        Location { line: before.matches('\n').count() as u32 + 1, column: in_line.chars().count() as u32 + 1 }
    }
}

fn entries(table: &dyn TableLike) -> impl Iterator<Item = (&Key, &Item)> {
    table.iter().filter_map(|(name, _)| table.get_key_value(name))
}

/// A value as the command line would give it, or nothing if its type will not do.
fn texts(flag: &Flag, value: &Value, is_in_list: bool) -> Option<Vec<Option<String>>> {
    let text = match value {
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        Value::Boolean(is_on) => is_on.value().to_string(),
        _ => return None,
    };
    let one = match (flag.value, &*text) {
        ("", "true" | "1") => Some(String::new()),
        ("", "false" | "0") => None,
        ("", _) => return None,
        ("WHEN", "true") => Some("always".to_owned()),
        ("WHEN", "false") => Some("never".to_owned()),
        (_, "true") if value.is_bool() => return None,
        (_, "false") if value.is_bool() => None,
        (_, "") => None,
        _ if flag.twin == Twin::List && !is_in_list => {
            return Some(text.split(';').map(|part| Some(part.to_owned())).collect_vec());
        }
        _ => Some(text),
    };
    Some(vec![one])
}

fn wrong_type(flag: &Flag) -> Diagnostic {
    let expected = match flag.value {
        "" => "true or false".to_owned(),
        value if flag.is_list() => format!("\"{value}\", or a list of those"),
        value => format!("one value, {value}"),
    };
    Diagnostic::error(format!("`{}` takes {expected}", flag.long)).help(format!("--{}: {}", flag.long, flag.help))
}
