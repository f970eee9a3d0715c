//! Adds the definitions that only a run can tell of: those that macros make, and those of crates that are not read.
//!
//! A record is as old as the last run, so it must not bring back what has been changed or deleted since.

use std::collections::HashSet;
use std::path::Path;

use cwt_core::definition::{Checking, Function, ParameterType, StepDefinition};
use cwt_project::records::{RecordedPlace, StepRecord};

use super::modules::{CrateSource, Sources};
use super::{Definition, Definitions, Parameter, keyword_of, place_in};
use crate::file::Site;
use crate::intern;
use crate::project::Dependency;

pub fn add(definitions: &mut Definitions, record: &StepRecord, crates: &[CrateSource<'_>], sources: &mut Sources<'_>) {
    let written: HashSet<_> = (definitions.steps.iter().map(|definition| definition.step))
        .map(|step| (step.function.place.module, step.function.name))
        .collect();
    for step in record.steps.iter().filter(|step| !written.contains(&(&*step.place.module, &*step.function))) {
        if let Some(site) = find(&step.place, crates, sources)
            && let Some(keyword) = keyword_of(&step.attribute)
            && let Ok(pattern) = intern::pattern(&step.pattern, step.is_regex)
        {
            let (name, module) = (intern::text(&step.function), &step.place.module);
            let step = intern::step(StepDefinition {
                keyword,
                pattern,
                function: Function { name, place: place_in(module) },
                function_id: intern::function_id(&format!("{module}::{name}#{}", step.function_number)),
                within: None,
                doc: intern::text(&step.doc),
                signature: intern::texts(&step.signature),
                checking: &Checking::NONE,
            });
            definitions.steps.push(Definition { step, site, written: None });
        }
    }
    for kind in &record.parameter_types {
        let is_same = |it: &Parameter| it.kind.place.module == kind.place.module && it.kind.name == kind.name;
        if !definitions.parameters.iter().any(is_same)
            && cwt_patterns::parameter::embeddable(&kind.regex).is_ok_and(|regex| regex == kind.regex)
            && let Some(site) = find(&kind.place, crates, sources)
        {
            let kind = intern::parameter(ParameterType {
                name: intern::text(&kind.name),
                regex: intern::text(&kind.regex),
                description: intern::text(&kind.description),
                type_name: intern::text(&kind.type_name),
                place: place_in(&kind.place.module),
            });
            definitions.parameters.push(Parameter { kind, site });
        }
    }
}

/// Gives nothing if the definition is gone or is the source's to tell of, and otherwise its site if it has one.
fn find(place: &RecordedPlace, crates: &[CrateSource<'_>], sources: &mut Sources<'_>) -> Option<Option<Site>> {
    let crate_name = place.module.split("::").next().unwrap_or_default();
    let file = sources.files.read(Path::new(&place.file));
    if let Some(source) = crates.iter().find(|source| source.described.name == crate_name) {
        let has_module = |file: &&super::modules::ModuleFile| {
            file.rust.items.modules.iter().any(|scope| scope.module_in(&file.module) == place.module)
        };
        let is_read = source.files.iter().find(|read| file.as_ref().is_some_and(|it| it.path == read.rust.file.path));
        match is_read {
            Some(read) if is_own_macro(&place.text, |path| source.resolve(path, read).map(String::from)) => {
                return None;
            }
            Some(_) => {}
            // The file is either included by a macro, or no longer a module.
            None => _ = source.files.iter().find(has_module)?,
        }
        file.as_ref()?;
    } else {
        let is_unlinked =
            |(name, it): &(String, Dependency)| name == crate_name && matches!(it, Dependency::Library(_));
        if crates.iter().any(|source| source.described.dependencies.iter().any(is_unlinked)) {
            return None;
        }
    }
    let Some(file) = file.filter(|_| !place.text.is_empty()) else { return Some(None) };
    let lines = (1_u32..).zip(file.text.lines()).filter(|(_, line)| line.trim() == place.text);
    let (_, line) = lines.min_by_key(|(number, _)| number.abs_diff(place.line))?;
    let start = line.trim_start().as_ptr().addr() - file.text.as_ptr().addr();
    Some(Some(Site::new(&file, start..start + place.text.len())))
}

/// Whether a line starts with an attribute or macro that is read from source. `resolve` gives cwt's name for a path.
fn is_own_macro(line: &str, resolve: impl Fn(&[String]) -> Option<String>) -> bool {
    let mut paths = line.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':')).filter(|it| !it.is_empty());
    let name =
        |path: &str| resolve(&path.split("::").filter(|it| !it.is_empty()).map(String::from).collect::<Vec<_>>());
    match paths.next().and_then(name).as_deref() {
        Some("derive") => paths.filter_map(name).any(|name| name == "Parameter"),
        // The `Parameter` of a derive that has a line for each name.
        Some("parameter" | "Parameter") => true,
        Some(name) => line.starts_with('#') && keyword_of(name).is_some(),
        None => false,
    }
}
