//! Choosing among the definitions that are linked.

use cwt_core::exec::Registry;
use serde::{Deserialize, Serialize};

/// A set of steps, hooks, fixtures and parameter types.
#[derive(Debug, Clone)]
pub struct Definitions(pub(crate) Scope);

/// Which definitions are meant. It can be sent to a worker process, which then finds the same ones.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    #[default]
    Program,
    Module(String),
}

impl Definitions {
    /// Everything that is linked into this program.
    #[must_use]
    pub fn all() -> Self {
        Self(Scope::Program)
    }

    /// What one module and the modules inside it define; `path` is as `module_path!()` gives it.
    /// Fixtures and parameter types that they use but do not define come from the whole program.
    #[must_use]
    pub fn in_module(path: &str) -> Self {
        Self(Scope::Module(path.to_owned()))
    }
}

impl Scope {
    pub fn registry(&self) -> Registry {
        match self {
            Self::Program => Registry::all(),
            Self::Module(path) => Registry::in_module(path),
        }
    }
}
