//! What one attempt at a comparison finds on its way.

use std::collections::BTreeMap;

use super::syntax::Mark;

#[derive(Default)]
pub struct Bindings {
    /// The texts that named marks have matched, in order.
    all: Vec<Binding>,
    /// Whether the respelled value lacks something that was expected, and has nothing in its place.
    pub(super) checks_less: bool,
}

struct Binding {
    name: String,
    value: String,
    is_capture: bool,
}

impl Bindings {
    pub(super) fn add(&mut self, mark: &Mark<'_>, value: &str) {
        let binding =
            |name: &str| Binding { name: name.to_owned(), value: value.to_owned(), is_capture: mark.kind.is_some() };
        self.all.extend(mark.name.map(binding));
    }

    /// Keeps what `fits` has added only if it gives `true`.
    pub(super) fn only_if(&mut self, fits: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.all.len();
        let is_fit = fits(self);
        if !is_fit {
            self.all.truncate(before);
        }
        is_fit
    }

    pub(super) fn first_captures(&self) -> BTreeMap<String, String> {
        let last_first = self.all.iter().rev().filter(|binding| binding.is_capture);
        last_first.map(|binding| (binding.name.clone(), binding.value.clone())).collect()
    }

    pub(super) fn agree_with(&self, values: &BTreeMap<String, String>) -> bool {
        self.all.iter().all(|binding| values.get(&binding.name) == Some(&binding.value))
    }
}
