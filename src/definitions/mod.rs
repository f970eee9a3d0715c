//! Choosing among the definitions that are linked, and adding others at run time.

pub mod closures;

use std::sync::Arc;

use cwt_core::definition::Keyword;
use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::{Library, Registry};
use cwt_core::type_key::TypeKey;

use crate::Step;

/// A set of steps and hooks. The fixtures and parameter types that they use come with them.
///
/// ```no_run
/// use cwt::{Definitions, Runner};
///
/// #[derive(Default)]
/// struct Shop;
///
/// let definitions = Definitions::for_state::<Shop>().and(Definitions::in_module("bdd::common"));
/// Runner::new().definitions(definitions).run().exit();
/// ```
#[derive(Debug, Clone)]
#[must_use = "definitions are used only if they are given to a `Runner` or a `Suite`"]
pub struct Definitions {
    registry: Registry,
    pub(crate) origin: Origin,
    /// The patterns that could not be read.
    pub(crate) problems: Vec<Diagnostic>,
}

/// How a set was put together, for tools that have only the program's source.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Origin {
    Program,
    Module(String),
    /// Only the running program knows what it has.
    Computed,
}

impl Definitions {
    fn of(registry: Registry, origin: Origin) -> Self {
        Self { registry, origin, problems: Vec::new() }
    }

    /// Everything that is linked into this program.
    pub fn all() -> Self {
        Self::of(Registry::all(), Origin::Program)
    }

    /// No definitions, as a start for steps that are made at run time.
    pub fn none() -> Self {
        Self::of(Registry::default(), Origin::Computed)
    }

    /// What one module and the modules inside it define; `path` is as `module_path!()` gives it.
    /// Fixtures and parameter types that they use but do not define come from the whole program.
    pub fn in_module(path: &str) -> Self {
        Self::of(Registry::in_module(path), Origin::Module(path.to_owned()))
    }

    /// The steps and hooks that take the state `T`, and those that take no scenario state except what `T`'s fixture takes.
    pub fn for_state<T: 'static>() -> Self {
        Self::of(Registry::for_state(TypeKey::of::<T>()), Origin::Computed)
    }

    /// All that is in either set, each definition once.
    pub fn and(mut self, other: Self) -> Self {
        self.registry.add(&other.registry);
        self.problems.extend(other.problems);
        Self { origin: Origin::Computed, ..self }
    }

    /// Adds a `Given` step. The pattern is a Cucumber Expression, or a regex if it starts with `^`.
    ///
    /// The closure gets the scenario's state, the step, and the text of each capture, which is empty for a group that took
    /// no part. It fails by panicking. `T` is built by its [`#[fixture]`](crate::fixture), or by `Default` if some function
    /// with an attribute takes it too. For no state, take `&mut ()`.
    ///
    /// ```no_run
    /// use cwt::{Definitions, Runner};
    ///
    /// struct Purse(u32);
    ///
    /// #[cwt::fixture]
    /// fn purse() -> Purse {
    ///     Purse(0)
    /// }
    ///
    /// let mut definitions = Definitions::all();
    /// for (coin, cents) in [("nickel", 5), ("dime", 10)] {
    ///     definitions = definitions.given(&format!("{{int}} {coin}(s)"), move |purse: &mut Purse, _, captures| {
    ///         purse.0 += cents * captures[0].parse::<u32>().unwrap();
    ///     });
    /// }
    /// Runner::new().definitions(definitions).run().exit();
    /// ```
    #[track_caller]
    pub fn given<T: 'static>(
        self,
        pattern: &str,
        step: impl Fn(&mut T, &Step, &[String]) + Send + Sync + 'static,
    ) -> Self {
        self.with_step(Keyword::Given, pattern, step)
    }

    /// Adds a `When` step; see [`given`](Self::given).
    #[track_caller]
    pub fn when<T: 'static>(
        self,
        pattern: &str,
        step: impl Fn(&mut T, &Step, &[String]) + Send + Sync + 'static,
    ) -> Self {
        self.with_step(Keyword::When, pattern, step)
    }

    /// Adds a `Then` step; see [`given`](Self::given).
    #[track_caller]
    pub fn then<T: 'static>(
        self,
        pattern: &str,
        step: impl Fn(&mut T, &Step, &[String]) + Send + Sync + 'static,
    ) -> Self {
        self.with_step(Keyword::Then, pattern, step)
    }

    #[track_caller]
    fn with_step<T: 'static>(
        mut self,
        keyword: Keyword,
        pattern: &str,
        step: impl Fn(&mut T, &Step, &[String]) + Send + Sync + 'static,
    ) -> Self {
        match closures::step(keyword, pattern, step) {
            Ok(step) => self.registry.steps.push(step),
            Err(problem) => self.problems.push(problem),
        }
        Self { origin: Origin::Computed, ..self }
    }

    /// The functions of a suite that has these definitions, and these hooks of its own.
    pub(crate) fn library(&self, hooks: &[closures::Hook]) -> Arc<Library> {
        let mut registry = self.registry.clone();
        registry.hooks.extend(hooks);
        Arc::new(Library::new(registry.completed()))
    }
}
