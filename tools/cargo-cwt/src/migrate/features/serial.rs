//! `@serial` also decided the order in which cucumber-rs started all the scenarios of a run.

use cwt_core::gherkin::ast::{Document, Title};

use super::lines::Lines;
use crate::migrate::file::Edits;
use crate::migrate::packages::Needs;

/// The version of cucumber-rs from which a scenario inherits `@serial` from its feature and its rule.
const INHERITED_SINCE: u64 = 15;

/// Has each package that may run this feature keep that order.
pub(super) fn keep_order<'n>(
    document: &Document,
    packages: impl Iterator<Item = &'n mut Needs>,
    lines: &Lines<'_>,
    edits: &mut Edits,
) {
    let Some(line) = document.titles().into_iter().find_map(line_of_tag) else { return };
    for needs in packages.filter(|needs| !needs.keeps_order) {
        needs.keeps_order = true;
        edits.remark(
            lines.range(line).start,
            "cucumber-rs ran the `@serial` scenarios first, and `order = \"cucumber-rs\"` in .config/cwt.toml keeps it so.\n\
             Remove that key if no scenario relies on an earlier one.",
        );
    }
}

pub(super) fn check_inherited(document: &Document, minor_version: Option<u64>, lines: &Lines<'_>, edits: &mut Edits) {
    if minor_version.is_none_or(|version| version >= INHERITED_SINCE) {
        return;
    }
    let sections = document.feature.iter().flat_map(|feature| feature.sections());
    for line in sections.filter_map(|section| line_of_tag(&section.title)) {
        edits.leave_to_user(
            lines.range(line).start,
            "your cucumber-rs ignored `@serial` above a feature or a rule. cwt runs these scenarios alone, and first.\n\
             Remove the tag, unless you want that.",
        );
    }
}

fn line_of_tag(title: &Title) -> Option<u32> {
    title.tags.iter().find(|tag| &*tag.name == "@serial").map(|tag| tag.location.line)
}
