//! The constant records that the attributes register: a definition, and the means to call its function.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::Call;
use super::shared::Shared;
use crate::definition::{Function, HookDefinition, StepDefinition};
use crate::outcome::Detail;
use crate::type_key::TypeKey;

/// A `&T` or `&mut T` parameter.
#[derive(Debug, Clone, Copy)]
pub struct Need {
    /// `T`
    pub key: TypeKey,
    /// `T` as it is written.
    pub name: &'static str,
    /// Whether it is `&mut T`.
    pub is_mutable: bool,
    /// Whether it is inside an `Option`, and so is never built for this function.
    pub is_optional: bool,
    /// `T::default`, if there is one.
    pub default: Option<fn() -> Box<dyn Any>>,
}

/// The closure that fetches a function's arguments and calls it.
pub type Body<T = ()> = fn(&Call<'_>) -> Result<T, Detail>;

/// Fetches a function's arguments and calls it.
pub trait Callable<T = ()>: Sync {
    /// Gives what the function returned, or why it has failed or could not be called.
    fn call(&self, call: &Call<'_>) -> Result<T, Detail>;
}

impl fmt::Debug for dyn Callable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callable")
    }
}

/// A function that is called by a [`Body`] of its own.
pub struct Closure<T = ()>(pub Body<T>);

impl<T> Callable<T> for Closure<T> {
    fn call(&self, call: &Call<'_>) -> Result<T, Detail> {
        (self.0)(call)
    }
}

/// A step definition with its function.
#[derive(Debug, Clone, Copy)]
pub struct StepFunction {
    /// What the attribute says.
    pub definition: StepDefinition,
    /// The parameters that are references.
    pub needs: &'static [Need],
    /// Whether a parameter takes a `Table` by value.
    pub takes_table: bool,
    /// Whether a parameter takes a `DocString` by value.
    pub takes_doc_string: bool,
    /// Calls the function.
    pub body: &'static dyn Callable,
}

/// A hook with its function.
#[derive(Debug, Clone, Copy)]
pub struct HookFunction {
    /// What the attribute says.
    pub definition: HookDefinition,
    /// The parameters, which are all references.
    pub needs: &'static [Need],
    /// Calls the function.
    pub body: &'static dyn Callable,
}

/// `#[fixture]`
#[derive(Debug, Clone, Copy)]
pub struct FixtureFunction {
    /// The type that it builds.
    pub key: TypeKey,
    /// The function.
    pub function: Function,
    /// Its parameters that are references.
    pub needs: &'static [Need],
    /// Calls the function.
    pub body: FixtureBody,
}

/// How a fixture is built, which depends on its scope.
#[derive(Debug, Clone, Copy)]
pub enum FixtureBody {
    /// One value for each scenario.
    Scenario(Body<Box<dyn Any>>),
    /// One value for each feature file in a process.
    Feature(Body<Arc<dyn Any + Send + Sync>>),
    /// One value for the process.
    Run(Body<Arc<dyn Any + Send + Sync>>),
    /// One value for all the processes of a run, each of which has a copy of its handle.
    Hosted(HostedBody),
}

/// The functions of a hosted fixture.
#[derive(Debug, Clone, Copy)]
pub struct HostedBody {
    /// Gives the pair of the handle and the owner.
    pub start: Body<Box<dyn Any>>,
    /// Serializes the handle of that pair.
    pub write_handle: fn(&dyn Any) -> Result<Vec<u8>, String>,
    /// Makes a handle of those bytes.
    pub read_handle: fn(&[u8]) -> Result<Shared, String>,
}

inventory::collect!(StepFunction);
inventory::collect!(HookFunction);
inventory::collect!(FixtureFunction);
