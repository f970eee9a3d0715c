//! From a step to its definitions, and back.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use cwt_core::step_table::DefinitionId;

use super::{Analysis, Member, Suite};
use crate::feature::Use;
use crate::file::{Site, touches};
use crate::link::Definition;

impl Analysis {
    /// The uses of the step on the cursor's line, or those that the row on that line fills in.
    pub(super) fn uses_at(&self, path: &Path, offset: usize) -> Vec<(&Suite, &Member, &Use)> {
        let mut found = Vec::new();
        for (suite, member) in self.memberships(path) {
            let feature = &member.feature;
            let line = member.feature.line_number(offset);
            let is_here = |it: &&Use| {
                it.planned.step.line() == line
                    || it.entry.is_some_and(|entry| feature.entries[entry].header.location.line == line)
            };
            found.extend(member.checked().uses.iter().filter(is_here).map(|it| (suite, member, it)));
        }
        found
    }

    /// The definitions of the step at the cursor, or the one whose attribute the cursor is in. Each is given once.
    pub(super) fn definitions_at(&self, path: &Path, offset: usize) -> Vec<&Definition> {
        let mut found: Vec<_> = (self.uses_at(path, offset).into_iter())
            .flat_map(|(suite, _, it)| it.planned.resolution.matches().iter().map(|it| suite.definition(it.definition)))
            .collect();
        let is_here = |site: &Site| *site.file.path == *path && touches(&site.span, offset);
        let all = self.suites.iter().flat_map(|suite| &suite.definitions.steps);
        found.extend(all.filter(|definition| definition.site.as_ref().is_some_and(is_here)));
        let mut seen = HashSet::new();
        found.retain(|definition| seen.insert(identity(definition)));
        found
    }

    pub fn go_to_definition(&self, path: &Path, offset: usize) -> Vec<Site> {
        let definitions = self.definitions_at(path, offset).into_iter().filter(|_| self.features.contains_key(path));
        definitions.filter_map(|definition| definition.site.clone()).collect()
    }

    pub fn references(&self, path: &Path, offset: usize, with_definitions: bool) -> Vec<Site> {
        let definitions = self.definitions_at(path, offset);
        let mut sites: Vec<_> = self
            .uses_of(&definitions)
            .into_iter()
            .map(|(_, member, it, _)| member.feature.site(it.span.clone()))
            .collect();
        sites.extend(definitions.iter().filter(|_| with_definitions).filter_map(|definition| definition.site.clone()));
        sites.sort_by_key(Site::key);
        sites.dedup_by_key(|site| site.key());
        sites
    }

    /// Every use that one of the definitions matches, with that definition's number in the use's suite.
    pub(super) fn uses_of(&self, definitions: &[&Definition]) -> Vec<(&Suite, &Member, &Use, DefinitionId)> {
        let wanted: HashSet<_> = definitions.iter().map(|definition| identity(definition)).collect();
        let mut found = Vec::new();
        for suite in &self.suites {
            let ids: Vec<_> =
                suite.numbered().filter(|(_, it)| wanted.contains(&identity(it))).map(|(id, _)| id).collect();
            for member in suite.members.values().filter(|_| !ids.is_empty()) {
                for it in &member.checked().uses {
                    let id = it.planned.resolution.matches().iter().map(|it| it.definition).find(|id| ids.contains(id));
                    found.extend(id.map(|id| (suite, &**member, it, id)));
                }
            }
        }
        found
    }

    /// Markdown about the definitions of the step at the cursor.
    pub fn hover(&self, path: &Path, offset: usize) -> Option<String> {
        let definitions = self.definitions_at(path, offset).into_iter().filter(|_| self.features.contains_key(path));
        let mut sections: Vec<_> = definitions.map(describe).collect();
        if let Some((suite, _, it)) = self.uses_at(path, offset).first()
            && let [found] = it.planned.resolution.matches()
        {
            let names = suite.definition(found.definition).step.pattern.parameters;
            let kinds = suite.resolver.table.parameter_types.iter().filter(|kind| names.contains(&kind.name));
            sections
                .extend(kinds.map(|kind| format!("`{{{}}}` is `{}`. {}", kind.name, kind.type_name, kind.description)));
        }
        (!sections.is_empty()).then(|| sections.join("\n\n---\n\n"))
    }
}

/// The same for one definition in all the targets and suites that have it.
pub(super) fn identity(definition: &Definition) -> impl Eq + std::hash::Hash + use<> {
    (definition.site.as_ref().map(Site::key), definition.step.pattern.source, definition.step.attribute())
}

pub(super) fn describe(Definition { step, .. }: &Definition) -> String {
    let code = format!("{step}\nfn {}({})", step.function.name, step.signature.join(", "));
    // The fence must be longer than any run of backticks in the pattern.
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let mut text = format!("{fence}rust\n{code}\n{fence}");
    if !step.doc.is_empty() {
        let _ = write!(text, "\n\n{}", step.doc);
    }
    text
}
