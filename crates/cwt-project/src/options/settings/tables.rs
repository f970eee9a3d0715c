//! The parts of a profile that are no flags: `[[profile.NAME.tag]]` and `[profile.NAME.locks]`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cwt_core::TagExpression;
use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::gherkin::policy_tag::PolicyTag;
use regex::Regex;

use super::file::SettingsFile;
use crate::features::{self, FoundFile, is_in_memory};
use crate::options::values::positive;
use crate::toml_tree::{Field, Node, Value};

const RULE_KEYS: &str = "a `tag` table has `add`, and any of `paths`, `name` and `tags`";

/// Tags for the scenarios that fit all of some conditions.
#[derive(Debug, Clone, Default)]
pub struct TagRule {
    /// Each with its `@`.
    pub add: Vec<Arc<str>>,
    /// Where it is written, as `.config/cwt.toml:3`.
    pub place: Arc<str>,
    /// The real paths of files and folders. Empty if it has no such condition.
    paths: Vec<PathBuf>,
    name: Option<Regex>,
    tags: Option<TagExpression>,
}

impl TagRule {
    /// Whether scenarios of this feature may fit. A link counts both where it is and where it leads.
    pub fn fits_file(&self, file: &FoundFile) -> bool {
        let is_inside = |real: &Path| self.paths.iter().any(|path| real.starts_with(path));
        let is_linked_inside =
            || file.path.ancestors().filter_map(|it| it.canonicalize().ok()).any(|it| is_inside(&it));
        self.paths.is_empty() || is_inside(&file.real) || (file.path != file.real && is_linked_inside())
    }

    /// Whether a scenario of such a feature fits, given its name and the tags that its file gives it.
    pub fn fits_scenario(&self, name: &str, tags: &[Arc<str>]) -> bool {
        self.name.as_ref().is_none_or(|it| it.is_match(name)) && self.tags.as_ref().is_none_or(|it| it.matches(tags))
    }
}

impl SettingsFile {
    pub(super) fn tag_rules(&self, field: &Field) -> Result<Vec<TagRule>, Diagnostic> {
        let tables = field.node.list().filter(|list| list.iter().all(|node| node.fields().is_some()));
        let Some(tables) = tables else {
            let help =
                "head each with two brackets, as [[profile.default.tag]]; to select scenarios, the key is `tags`";
            return Err(self.place(Diagnostic::error("`tag` takes tables").help(help), field.key_start));
        };
        tables.iter().map(|table| self.tag_rule(table)).collect()
    }

    fn tag_rule(&self, table: &Node) -> Result<TagRule, Diagnostic> {
        let place = format!("{}:{}", self.source.path, self.location(table.start).line).into();
        let mut rule = TagRule { place, ..TagRule::default() };
        for Field { key, key_start, node } in table.fields().unwrap_or_default() {
            let takes_list = match &**key {
                "add" | "paths" => true,
                "name" | "tags" => false,
                _ => {
                    let problem = Diagnostic::error(format!("`{}` is no key of a `tag` table", clip(key)));
                    return Err(self.place(problem.help(RULE_KEYS), *key_start));
                }
            };
            let list = node.list().filter(|_| takes_list);
            if list.is_some_and(<[_]>::is_empty) {
                let problem = Diagnostic::error(format!("`{key}` is empty, so this table does nothing"));
                return Err(self.place(problem.help("remove the table"), node.start));
            }
            for value in list.unwrap_or(std::slice::from_ref(node)) {
                let text = value.text().ok_or_else(|| "expected a text in quotes".to_owned());
                text.and_then(|text| self.add_to_rule(&mut rule, key, text)).map_err(|reason| {
                    self.place(Diagnostic::error(format!("this will not do for `{key}`: {reason}")), value.start)
                })?;
            }
        }
        if rule.add.is_empty() {
            return Err(self.place(Diagnostic::error("this table adds no tag").help(RULE_KEYS), table.start));
        }
        Ok(rule)
    }

    fn add_to_rule(&self, rule: &mut TagRule, key: &str, text: &str) -> Result<(), String> {
        match key {
            "add" => {
                for tag in text.split_whitespace() {
                    match PolicyTag::read(tag) {
                        _ if !tag.starts_with('@') || tag[1..].contains('@') || tag == "@" => {
                            return Err(
                                "each tag starts with `@` and has no space in it, as in '@serial @timeout(30)'"
                                    .to_owned(),
                            );
                        }
                        Some(Ok(PolicyTag::Examples(_))) => return Err("only a feature can name its data".to_owned()),
                        Some(Err(reason)) => return Err(reason),
                        _ => rule.add.push(tag.into()),
                    }
                }
            }
            "paths" if is_in_memory(text) => rule.paths.push(text.into()),
            "paths" => match &features::places_at(&self.base, text)[..] {
                // Otherwise a moved file would lose its tags in silence.
                [] => return Err(format!("nothing is found there, starting from {}", self.base.display())),
                places => rule.paths.extend_from_slice(places),
            },
            "name" => rule.name = Some(Regex::new(text).map_err(|error| error.to_string())?),
            _ => rule.tags = Some(TagExpression::for_scenarios(text).map_err(|error| error.to_string())?),
        }
        Ok(())
    }

    pub(super) fn lock_limits(&self, field: &Field) -> Result<Vec<(String, usize)>, Diagnostic> {
        let help = "under [profile.default.locks], `db = 4` lets four scenarios with @lock(db) run at a time";
        let refuse = |message: String, start| self.place(Diagnostic::error(message).help(help), start);
        let limit = |Field { key, key_start, node }: &Field| {
            let count = if let Value::Number(count) = &node.value { positive(count).ok() } else { None };
            let is_name = matches!(PolicyTag::read(&format!("@lock({key})")), Some(Ok(_))) && !key.contains([',', '@']);
            match count {
                _ if !is_name => Err(refuse(format!("`{}` is no lock's name", clip(key)), *key_start)),
                Some(count) => Ok((key.clone(), count)),
                None => Err(refuse(format!("`{}` takes a whole number above 0", clip(key)), node.start)),
            }
        };
        field
            .node
            .fields()
            .ok_or_else(|| refuse("`locks` is a table".to_owned(), field.key_start))?
            .iter()
            .map(limit)
            .collect()
    }
}
