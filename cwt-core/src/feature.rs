//! The feature that a scenario is in.

use std::sync::Arc;

use crate::gherkin::ast::Title;

/// The feature that the running scenario is in.
#[derive(Debug, Clone, PartialEq)]
pub struct Feature {
    path: Arc<str>,
    name: String,
    tags: Vec<Arc<str>>,
}

/// The feature with this heading, in the file at `path`.
pub fn feature_at(path: Arc<str>, title: &Title) -> Feature {
    Feature { path, name: title.name.clone(), tags: title.tags.iter().map(|tag| Arc::clone(&tag.name)).collect() }
}

impl Feature {
    /// The text after `Feature:`.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The feature file.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The tags above its heading, each with its `@`.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(|tag| &**tag)
    }

    /// Whether it has this tag, which may be given with or without its `@`.
    #[must_use]
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag || own[1..] == *tag)
    }
}
