//! Applies the `tag` tables of the settings to a feature.

use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::ast::Document;
use cwt_core::source::AddedTags;
use cwt_project::features::FoundFile;
use cwt_project::options::TagRule;
use cwt_vm::compiler::{self, ScenarioEntry};

/// The scenarios of a document, with the tags that the settings add.
pub fn tagged_entries(
    document: &Document,
    file: &FoundFile,
    rules: &[TagRule],
) -> Result<Vec<ScenarioEntry>, Diagnostic> {
    let entries = compiler::entries(document)?;
    let apply = |rule: &TagRule| {
        let headers = entries.iter().map(|entry| &entry.header).filter(|it| rule.fits_scenario(&it.name, &it.tags));
        let lines = headers.map(|header| header.location.line).collect();
        AddedTags { tags: rule.add.clone(), place: Arc::clone(&rule.place), lines }
    };
    let added: Vec<_> =
        rules.iter().filter(|rule| rule.fits_file(file)).map(apply).filter(|it| !it.lines.is_empty()).collect();
    if added.is_empty() {
        return Ok(entries);
    }
    // The source keeps them, so that the tree walker, worker processes and merges list the same tags.
    document.source.add_tags(added);
    compiler::entries(document)
}
