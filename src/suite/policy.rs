//! The tags that change how a scenario is run.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::gherkin::ast::{Document, Title};

use crate::options::{Options, seconds, whole_number};

#[derive(Debug, Default)]
pub struct Policy {
    pub has_ignore_tag: bool,
    pub is_serial: bool,
    pub locks: BTreeSet<String>,
    pub timeout: Option<Duration>,
    pub retries: u32,
}

impl Policy {
    /// Tags come outermost first, so the nearest to the scenario wins, and any wins over a flag.
    pub fn of(tags: &[Arc<str>], options: &Options) -> Self {
        let mut policy = Self { timeout: options.timeout, retries: options.retries, ..Self::default() };
        for tag in tags {
            // `check_tags` has refused the file if this fails.
            let _ = policy.apply(tag);
        }
        policy
    }

    fn apply(&mut self, tag: &str) -> Result<(), String> {
        let (name, rest) = tag.split_once('(').unwrap_or((tag, ""));
        let argument = || {
            rest.strip_suffix(')')
                .filter(|inner| !inner.is_empty() && !inner.contains(')'))
                .ok_or(format!("expected a value in parentheses, as in {name}(2)"))
        };
        match name {
            "@ignore" => self.has_ignore_tag = true,
            "@serial" => self.is_serial = true,
            // Without parentheses these are ordinary tags, which suites use for their own ends.
            _ if name == tag => {}
            "@timeout" => self.timeout = Some(seconds(argument()?)?),
            "@retry" => self.retries = whole_number(argument()?)?,
            "@lock" => {
                self.locks.extend(argument()?.split(',').map(String::from));
            }
            _ => {}
        }
        Ok(())
    }
}

/// A limit or a lock that cannot be read must not be dropped in silence.
pub fn check_tags(document: &Document) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut check = |title: &Title| {
        if let Some((tag, reason)) =
            title.tags.iter().find_map(|tag| Some((tag, Policy::default().apply(&tag.name).err()?)))
        {
            errors.push(
                Diagnostic::error(format!("cannot read `{}`", clip(&tag.name)))
                    .at(&document.source, tag.location)
                    .help(reason),
            );
        }
    };
    for section in document.feature.iter().flat_map(|feature| feature.sections()) {
        check(&section.title);
        for scenario in &section.scenarios {
            check(&scenario.title);
            scenario.examples.iter().for_each(|examples| check(&examples.title));
        }
    }
    errors
}
