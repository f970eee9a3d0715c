//! cucumber-rs ran the `@serial` scenarios before all others, and cwt does not.

use cwt_core::gherkin::ast::{Document, Title};

use super::lines::Lines;
use crate::migrate::file::Edits;

/// What has been seen of one package's scenarios, in the order of their files.
#[derive(Default)]
pub(super) struct SerialOrder {
    has_other: bool,
    is_listed: bool,
}

impl SerialOrder {
    /// Lists the first `@serial` that comes after another scenario. Those before any other still run first.
    pub(super) fn check(&mut self, document: &Document, lines: &Lines<'_>, edits: &mut Edits) {
        let Some(feature) = &document.feature else { return };
        let serial = |title: &Title| title.tags.iter().find(|tag| &*tag.name == "@serial").map(|it| it.location.line);
        for section in feature.sections() {
            for scenario in &section.scenarios {
                let titles = [&feature.body.title, &section.title, &scenario.title];
                match titles.into_iter().chain(scenario.examples.iter().map(|it| &it.title)).find_map(serial) {
                    None => self.has_other = true,
                    Some(line) if self.has_other && !std::mem::replace(&mut self.is_listed, true) => edits
                        .leave_to_user(
                            lines.range(line).start,
                            "cucumber-rs ran this package's `@serial` scenarios first, and cwt does not.\n\
                         If others rely on what they leave behind, move that work to a `#[cwt::before_all]` hook.",
                        ),
                    Some(_) => {}
                }
            }
        }
    }
}
