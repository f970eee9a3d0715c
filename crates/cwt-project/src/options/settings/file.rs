//! Reads one settings file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::source::{Location, Source};
use cwt_core::text::start_within;

use super::keys;
use super::tables::TagRule;
use crate::features::is_in_memory;
use crate::options::asked::Options;
use crate::options::choice::{Choice, Origin};
use crate::options::flags::{self, Flag, Variable};
use crate::toml_tree::{Field, Node, Value};

pub struct SettingsFile {
    pub source: Arc<Source>,
    /// The folder that its paths start from.
    pub base: PathBuf,
    pub profiles: BTreeMap<String, Profile>,
}

#[derive(Default)]
pub struct Profile {
    pub choices: Vec<Choice>,
    pub tag_rules: Vec<TagRule>,
    pub lock_limits: Vec<(String, usize)>,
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
        let mut file = Self { source: Arc::clone(&source), base: base.to_owned(), profiles: BTreeMap::new() };
        let document = Node::parse(&source.text).map_err(|error| {
            let problem = Diagnostic::error(format!("this is not valid TOML: {}", error.message()));
            let start = error.span().map_or(0, |span| span.start);
            file.place(problem.help("a line is KEY = VALUE, with text in quotes, as in tags = '@web'"), start)
        })?;
        for top in document.fields().unwrap_or_default() {
            let profiles = top.node.fields().filter(|_| top.key == "profile");
            for profile in profiles.ok_or_else(|| file.outside_a_profile(top))? {
                let read = file.profile(profile.node.fields().ok_or_else(|| file.outside_a_profile(profile))?)?;
                file.profiles.insert(profile.key.clone(), read);
            }
        }
        Ok(file)
    }

    fn profile(&self, fields: &[Field]) -> Result<Profile, Diagnostic> {
        let field = |key: &str| fields.iter().find(|field| field.key == key);
        Ok(Profile {
            choices: self.choices(fields.iter().filter(|field| !matches!(&*field.key, "tag" | "locks")))?,
            tag_rules: field("tag").map_or(Ok(Vec::new()), |field| self.tag_rules(field))?,
            lock_limits: field("locks").map_or(Ok(Vec::new()), |field| self.lock_limits(field))?,
        })
    }

    fn choices<'f>(&self, fields: impl Iterator<Item = &'f Field>) -> Result<Vec<Choice>, Diagnostic> {
        let mut choices = Vec::new();
        for Field { key, key_start, node } in fields {
            let flag = keys::flag_for(key).map_err(|problem| self.place(problem, *key_start))?;
            let values = match &node.value {
                Value::List(list) if list.is_empty() => {
                    choices.push(self.choice(flag, None, node.start));
                    continue;
                }
                Value::List(list) if flag.is_list() => list,
                Value::Table(_) => return Err(self.place(wrong_type(flag), *key_start)),
                _ => std::slice::from_ref(node),
            };
            for Node { start, value } in values {
                let texts = texts(flag, value, node.list().is_some());
                for text in texts.ok_or_else(|| self.place(wrong_type(flag), *start))? {
                    choices.push(self.choice(flag, text, *start));
                }
            }
        }
        let mut trial = Options::default();
        choices.iter().try_for_each(|choice| flags::apply(choice, &mut trial))?;
        Ok(choices)
    }

    fn choice(&self, flag: &'static Flag, value: Option<String>, start: usize) -> Choice {
        let origin =
            Origin::File { source: Arc::clone(&self.source), location: self.location(start), base: self.base.clone() };
        Choice { flag: flag.long, value: value.map(|value| self.with_whole_path(flag, value)), origin }
    }

    /// Each member runs in its own folder, and all must mean the same file.
    fn with_whole_path(&self, flag: &Flag, value: String) -> String {
        let start = match flag.value {
            "FILE" => 0,
            "PATH" if !is_in_memory(&value) => 0,
            "KIND:FILE" => value.find(':').map_or(value.len(), |colon| colon + 1),
            _ => return value,
        };
        match value.split_at(start) {
            (_, "" | "-") => value,
            (kind, path) => format!("{kind}{}", self.base.join(path).display()),
        }
    }

    fn outside_a_profile(&self, Field { key, key_start, node }: &Field) -> Diagnostic {
        let name = clip(key);
        let help = match &*name {
            "profile" => {
                "a profile is a table such as [profile.ci], and --profile or CWT_PROFILE chooses it".to_owned()
            }
            _ if node.fields().is_none() || keys::flag_for(key).is_ok() => {
                "put it under the heading [profile.default]".to_owned()
            }
            _ if keys::nearest(&name, &["profile"]).is_some() => "did you mean `profile`?".to_owned(),
            "cwt" | "settings" => "call the table [profile.default]".to_owned(),
            _ => format!("call the table [profile.{name}]"),
        };
        self.place(Diagnostic::error(format!("`{name}` is outside any profile")).help(help), *key_start)
    }

    pub(super) fn place(&self, problem: Diagnostic, start: usize) -> Diagnostic {
        problem.at(&self.source, self.location(start))
    }

    pub(super) fn location(&self, start: usize) -> Location {
        let before = start_within(&self.source.text, start);
        let in_line = before.rsplit('\n').next().unwrap_or_default();
        Location { line: before.matches('\n').count() as u32 + 1, column: in_line.chars().count() as u32 + 1 }
    }
}

/// A value as the command line would give it, or `None` if its type will not do.
fn texts(flag: &Flag, value: &Value, is_in_list: bool) -> Option<Vec<Option<String>>> {
    let text = match value {
        Value::Text(text) | Value::Number(text) => text.clone(),
        Value::Flag(is_on) => is_on.to_string(),
        _ => return None,
    };
    let is_flag = matches!(value, Value::Flag(_));
    let one = match (flag.value, &*text) {
        ("", "true" | "1") => Some(String::new()),
        ("", "false" | "0") => None,
        ("", _) => return None,
        ("WHEN", "true") => Some("always".to_owned()),
        ("WHEN", "false") => Some("never".to_owned()),
        (_, "true") if is_flag => return None,
        (_, "false") if is_flag => None,
        (_, "") => None,
        _ if flag.variable == Variable::List && !is_in_list => {
            return Some(text.split(';').map(|part| Some(part.to_owned())).collect());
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
