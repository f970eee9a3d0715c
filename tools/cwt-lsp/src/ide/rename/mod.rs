//! Gives a definition a new pattern, and rewords its steps to match.
//!
//! The edits are a careful guess. They are then tried on a copy of every feature that could be affected, and refused
//! unless each step resolves as it did, with the same arguments.

mod verify;

use std::collections::HashSet;
use std::path::Path;

use cwt_core::definition::Pattern;
use cwt_core::diagnostic::clip;
use cwt_core::placeholder::placeholders;
use cwt_core::plan::Resolution;
use cwt_core::step_table::{Capture, Captures, DefinitionId};
use cwt_core::text::string_literal;

use self::verify::verify;
use super::navigation::identity;
use super::wording::{Part, choose, parts, spellings};
use super::{Analysis, Member, Suite};
use crate::feature::{Feature, Use};
use crate::file::{Edit, Site, Span, difference};
use crate::intern;
use crate::link::Definition;

impl Analysis {
    /// What the editor shows as being renamed, and the pattern to start from. `None` means that no step is here.
    pub fn prepare_rename(&self, path: &Path, offset: usize) -> Result<Option<(Span, &'static str)>, String> {
        let Some(definitions) = self.renamed_together(path, offset)? else { return Ok(None) };
        let span = match self.uses_at(path, offset).first() {
            Some((_, member, it)) if member.feature.line_number(offset) == it.planned.step.line() => {
                it.span.start.min(offset)..it.span.end.max(offset)
            }
            Some((_, member, _)) => member.feature.file.line_at(offset),
            None => definitions[0].site.as_ref().map_or(offset..offset, |site| site.span.clone()),
        };
        Ok(Some((span, definitions[0].step.pattern.source)))
    }

    pub fn rename(&self, path: &Path, offset: usize, new: &str) -> Result<Vec<Edit>, String> {
        let Some(definitions) = self.renamed_together(path, offset)? else { return Ok(Vec::new()) };
        self.rename_definitions(&definitions, new)
    }

    /// Renames every definition that has the pattern `old`.
    pub fn rename_pattern(&self, old: &str, new: &str) -> Result<Vec<Edit>, String> {
        let all = self.suites.iter().flat_map(|suite| &suite.definitions.steps);
        let found: Vec<_> = all.filter(|definition| definition.step.pattern.source == old).collect();
        let Some(first) = found.first() else {
            let help = self.meant_pattern(old).map(|meant| format!("\nhelp: did you mean `{meant}`?"));
            return Err(format!("no step definition has the pattern `{}`{}", clip(old), help.unwrap_or_default()));
        };
        if found.iter().any(|definition| definition.step.pattern.is_regex != first.step.pattern.is_regex) {
            return Err("this is both a regex and an expression: rename each from its attribute, in an editor".into());
        }
        self.rename_definitions(&found, new)
    }

    /// The pattern that answers a step with this text, or else one that is spelt nearly so.
    fn meant_pattern(&self, text: &str) -> Option<&'static str> {
        let answering = |suite: &Suite| {
            let id = suite.resolver.resolve(text, None).matches().first()?.definition;
            Some(suite.definition(id).step.pattern.source)
        };
        let patterns = self.suites.iter().flat_map(|suite| &suite.definitions.steps).map(|it| it.step.pattern.source);
        let distance = |pattern: &&str| strsim::levenshtein(text, pattern);
        let nearest = || patterns.min_by_key(distance).filter(|pattern| distance(pattern) <= pattern.len() / 3);
        self.suites.iter().find_map(answering).or_else(nearest)
    }

    fn rename_definitions(&self, definitions: &[&Definition], new: &str) -> Result<Vec<Edit>, String> {
        refuse_unwritten(definitions)?;
        let old = definitions[0].step.pattern;
        let pattern = new_pattern(&old, new)?;
        let mut literals: Vec<_> =
            definitions.iter().filter_map(|it| Some(it.written.as_ref()?.literal.clone())).collect();
        literals.extend(self.literals_of_other_builds(old.source, &literals));
        // Two modules may include one file.
        literals.sort_by_key(Site::key);
        literals.dedup_by_key(|site| site.key());
        let mut edits: Vec<_> =
            literals.into_iter().map(|site| Edit { text: literal_like(site.text(), new), site }).collect();
        let mut done = HashSet::new();
        for (suite, member, it, id) in self.uses_of(definitions) {
            if done.insert((&member.feature.file.path, it.span.start)) {
                let explain = |why| format!("{}: {why}", member.place_of(it));
                edits.extend(reword(suite, member, it, id, &pattern).map_err(explain)?);
            }
        }
        let renamed: HashSet<_> = definitions.iter().map(|definition| identity(definition)).collect();
        for suite in &self.suites {
            verify(suite, &|definition| renamed.contains(&identity(definition)), &pattern, &edits)?;
        }
        Ok(edits)
    }

    /// The same pattern where `#[cfg]` has switched it off, in or below the folders of these. It stands in for them.
    fn literals_of_other_builds(&self, source: &str, renamed: &[Site]) -> Vec<Site> {
        let linked = self.suites.iter().flat_map(|suite| &suite.definitions.steps);
        let linked: HashSet<_> = linked.filter_map(|it| Some(it.written.as_ref()?.literal.key())).collect();
        let is_near =
            |path: &Path| renamed.iter().filter_map(|it| it.file.path.parent()).any(|it| path.starts_with(it));
        let mut sites = Vec::new();
        for rust in self.rust_files.values().filter(|rust| is_near(&rust.file.path)) {
            let same = rust.items.steps.iter().filter(|step| step.pattern.source == source);
            sites.extend(same.map(|step| Site::new(&rust.file, step.literal.clone())));
        }
        sites.retain(|site| !linked.contains(&site.key()));
        sites
    }

    /// The definition at the cursor, and those with the same pattern that must change with it: the function's other
    /// attributes, and what answers the same steps in other suites.
    fn renamed_together(&self, path: &Path, offset: usize) -> Result<Option<Vec<&Definition>>, String> {
        let uses = self.uses_at(path, offset);
        if uses.iter().any(|(_, _, it)| matches!(it.planned.resolution, Resolution::Ambiguous(_))) {
            return Err("this step is ambiguous: rename it from the attribute that you mean".to_owned());
        }
        let mut found = self.definitions_at(path, offset);
        let Some(source) = found.first().map(|definition| definition.step.pattern.source) else {
            return if uses.is_empty() { Ok(None) } else { Err("this step has no definition to rename".to_owned()) };
        };
        if found.iter().any(|definition| definition.step.pattern.source != source) {
            return Err("several patterns are used here: rename from the attribute that you mean".to_owned());
        }
        loop {
            let steps: HashSet<_> = self
                .uses_of(&found)
                .iter()
                .map(|(_, member, it, _)| (&member.feature.file.path, it.span.start))
                .collect();
            let all = self.suites.iter().flat_map(|suite| &suite.definitions.steps);
            let others = all.filter(|it| it.step.pattern.source == source);
            let mut others = others.filter(|other| found.iter().all(|known| identity(known) != identity(other)));
            let is_tied = |other: &&Definition| {
                found.iter().any(|known| known.step.function_id == other.step.function_id && same_file(known, other))
                    || self.uses_of(&[other]).iter().any(|(_, member, it, _)| {
                        matches!(it.planned.resolution, Resolution::Defined(_))
                            && steps.contains(&(&member.feature.file.path, it.span.start))
                    })
            };
            let Some(other) = others.find(is_tied) else { break };
            found.push(other);
        }
        refuse_unwritten(&found)?;
        Ok(Some(found))
    }
}

fn refuse_unwritten(definitions: &[&Definition]) -> Result<(), String> {
    if definitions.iter().any(|definition| definition.written.is_none()) {
        return Err("this step is made by a macro or is in another project, so it cannot be renamed here".to_owned());
    }
    Ok(())
}

fn same_file(a: &Definition, b: &Definition) -> bool {
    a.site.as_ref().map(|site| &site.file.path) == b.site.as_ref().map(|site| &site.file.path)
}

fn new_pattern(old: &Pattern, new: &str) -> Result<Pattern, String> {
    if new.trim().is_empty() || new.contains(['\n', '\r']) {
        return Err("a pattern must be one line of text".to_owned());
    }
    if old.source.starts_with('^') != new.starts_with('^') {
        return Err("the new pattern must start with `^` if the old one does, and only then".to_owned());
    }
    let pattern = intern::pattern(new, old.is_regex).map_err(|error| format!("this is no pattern: {error}"))?;
    let groups = |it: &Pattern| cwt_patterns::PatternSummary::of_regex(it.source).ok().map(|summary| summary.captures);
    if pattern.parameters != old.parameters || (old.is_regex && groups(old) != groups(&pattern)) {
        return Err("keep the pattern's arguments, in their order, since the function takes them so".to_owned());
    }
    Ok(pattern)
}

/// A literal for the text, raw if the old one is.
fn literal_like(old: &str, text: &str) -> String {
    if !old.starts_with('r') {
        return string_literal(text);
    }
    let mut hashes = "#".repeat(old[1..].bytes().take_while(|byte| *byte == b'#').count());
    while text.contains(&format!("\"{hashes}")) {
        hashes.push('#');
    }
    format!("r{hashes}\"{text}\"{hashes}")
}

/// The edits to one step. Only the text between its arguments changes.
fn reword(suite: &Suite, member: &Member, it: &Use, id: DefinitionId, new: &Pattern) -> Result<Vec<Edit>, String> {
    const TOO_OPEN: &str = "the regex allows too many wordings to tell how this step should read";
    let table = &suite.resolver.table;
    let text = it.planned.step.text();
    let old = parts(&table.step(id).pattern, table);
    let new = parts(new, table);
    let between = |parts: &[Part]| -> Vec<Vec<Part>> {
        parts.split(|part| matches!(part, Part::Argument { .. })).map(<[_]>::to_vec).collect()
    };
    let old = between(&old);
    let new = between(&new);
    let whole = table.compiled(id).regex.find(text).ok_or(TOO_OPEN)?;
    let mut bounds = vec![whole.start()];
    for capture in table.regex_captures(id, text).unwrap_or(Captures::NONE).iter() {
        let (Capture::Plain { start, end } | Capture::Quoted { start, end }) = capture else {
            return Err(TOO_OPEN.into());
        };
        bounds.extend([start as usize, end as usize]);
    }
    bounds.push(whole.end());
    if bounds.len() != 2 * old.len() || old.len() != new.len() {
        return Err(TOO_OPEN.into());
    }
    let mut edits = Vec::new();
    for ((old, new), gap) in old.iter().zip(&new).zip(bounds.chunks(2)).filter(|((old, new), _)| old != new) {
        let written = text.get(gap[0]..gap[1]).ok_or(TOO_OPEN)?;
        let wording = choose(written, old, spellings(new).ok_or(TOO_OPEN)?)?;
        let (changed, text) = difference(written, &wording);
        if written != wording {
            let span = in_template(&member.feature, it, gap[0] + changed.start..gap[0] + changed.end)
                .ok_or("the words that change come from the Examples table")?;
            edits.push(Edit { site: member.feature.site(span), text: text.to_owned() });
        }
    }
    Ok(edits)
}

/// From bytes of a step's filled-in text to bytes of the file. `None` means that a placeholder has put them there.
pub(super) fn in_template(feature: &Feature, it: &Use, span: Span) -> Option<Span> {
    let template = &feature.file.text[it.span.clone()];
    let mut start = span.start;
    let mut end = span.end;
    let mut filled = String::new();
    let mut done = 0;
    if let Some((examples, row)) = it.entry.and_then(|entry| feature.entries[entry].origin(&feature.document).row) {
        for name in placeholders(template) {
            let Some(column) = examples.rows[0].cells.iter().position(|cell| cell.value == name) else { continue };
            let at = name.as_ptr().addr() - template.as_ptr().addr() - 1;
            let value = &row.cells[column].value;
            filled += &template[done..at];
            done = at + name.len() + "<>".len();
            if filled.len() + value.len() <= span.start
                && (!value.is_empty() || filled.len() < span.end || span.is_empty())
            {
                start = start + done - at - value.len();
                end = end + done - at - value.len();
            } else if filled.len() < span.end {
                return None;
            }
            filled += value;
        }
    }
    (filled + &template[done..] == it.planned.step.text()).then(|| it.span.start + start..it.span.start + end)
}
