//! What the closure that an attribute generates uses to fetch its function's arguments.

use std::any::{Any, TypeId, type_name};
use std::borrow::Cow;
use std::cell::{Ref, RefMut};
use std::ops::Deref;
use std::pin::Pin;
use std::str::FromStr;
use std::sync::Arc;

use super::{Executor, Interrupt, Scenario, State};
use crate::argument::{CapturePlace, DocString, Step, Table, convert};
use crate::feature::Feature;
use crate::outcome::{Cause, Detail};
use crate::step_table::Captures;

/// A type that a `&T` parameter gets from the runner, and not from the scenario's state.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Supplied {
    Feature,
    Scenario,
    Step,
    Table,
    DocString,
}

impl Supplied {
    pub fn of(id: TypeId) -> Option<Self> {
        let types = [
            (TypeId::of::<Feature>(), Supplied::Feature),
            (TypeId::of::<Scenario>(), Supplied::Scenario),
            (TypeId::of::<Step>(), Supplied::Step),
            (TypeId::of::<Table>(), Supplied::Table),
            (TypeId::of::<DocString>(), Supplied::DocString),
        ];
        types.iter().find(|(known, _)| *known == id).map(|(_, supplied)| *supplied)
    }
}

/// The target of a `&T` parameter.
pub enum Borrowed<'a, T> {
    /// The scenario's state.
    State(Ref<'a, T>),
    /// Something that the runner has.
    Supplied(&'a T),
}

impl<T> Deref for Borrowed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::State(value) => value,
            Self::Supplied(value) => value,
        }
    }
}

/// One call of a step function, hook or fixture. The state that it needs has been built.
pub struct Call<'a> {
    pub(super) state: &'a State,
    pub(super) scenario: Option<&'a Scenario>,
    pub(super) step: Option<&'a Step>,
    pub(super) captures: &'a Captures,
    pub(super) executor: &'a dyn Executor,
    pub(super) interrupt: &'a Interrupt,
    pub(super) is_cleanup: bool,
}

fn misfit(message: String) -> Detail {
    Detail::new(Cause::Argument, message)
}

fn missing(type_name: &str) -> Detail {
    let name = type_name.rsplit("::").next().unwrap_or(type_name);
    misfit(format!("the function takes a `{name}`, but this step has none: add one, or take an `Option`"))
}

impl<'a> Call<'a> {
    /// `Option<&str>`
    pub fn optional_text(&self, position: usize) -> Option<Cow<'a, str>> {
        self.captures.at(position).value(&self.step?.text)
    }

    /// `&str`
    pub fn text(&self, position: usize) -> Result<Cow<'a, str>, Detail> {
        match self.optional_text(position) {
            Some(text) => Ok(text),
            None => Err(misfit(format!("group {} took no part in the match: take it as an `Option`", position + 1))),
        }
    }

    /// `T: FromStr`
    pub fn parse<T: FromStr + 'static>(&self, position: usize, describe: fn(T::Err) -> String) -> Result<T, Detail> {
        convert(&self.text(position)?, describe).map_err(misfit)
    }

    /// `Option<T>`
    pub fn parse_optional<T: FromStr + 'static>(
        &self,
        position: usize,
        describe: fn(T::Err) -> String,
    ) -> Result<Option<T>, Detail> {
        self.optional_text(position).map(|text| convert(&text, describe).map_err(misfit)).transpose()
    }

    /// Where a capture is written, for an `Expected<T>`.
    pub fn place_of(&self, position: usize) -> Option<CapturePlace> {
        Some(CapturePlace { path: Arc::clone(&self.scenario?.header.path), line: self.step?.line, position })
    }

    /// `Option<Table>` or `Option<DocString>`
    pub fn optional_argument<T: Clone + 'static>(&self) -> Option<T> {
        self.supplied(TypeId::of::<T>())?.downcast_ref().cloned()
    }

    /// `Table` or `DocString`
    pub fn argument<T: Clone + 'static>(&self) -> Result<T, Detail> {
        self.optional_argument().ok_or_else(|| missing(type_name::<T>()))
    }

    fn supplied(&self, id: TypeId) -> Option<&'a dyn Any> {
        Some(match Supplied::of(id)? {
            Supplied::Feature => &*self.scenario?.header.feature,
            Supplied::Scenario => self.scenario?,
            Supplied::Step => self.step?,
            Supplied::Table => self.step?.table()?,
            Supplied::DocString => self.step?.doc_string()?,
        })
    }

    /// `Option<&T>`
    pub fn optional_ref<T: 'static>(&self) -> Option<Borrowed<'a, T>> {
        match self.state.get() {
            Some(value) => Some(Borrowed::State(value)),
            None => self.supplied(TypeId::of::<T>())?.downcast_ref().map(Borrowed::Supplied),
        }
    }

    /// `&T`
    pub fn get_ref<T: 'static>(&self) -> Result<Borrowed<'a, T>, Detail> {
        self.optional_ref().ok_or_else(|| missing(type_name::<T>()))
    }

    /// `Option<&mut T>`
    pub fn optional_mut<T: 'static>(&self) -> Option<RefMut<'a, T>> {
        self.state.get_mut()
    }

    /// `&mut T`
    pub fn get_mut<T: 'static>(&self) -> Result<RefMut<'a, T>, Detail> {
        self.optional_mut().ok_or_else(|| missing(type_name::<T>()))
    }

    /// Drives an async function to its end, unless the scenario is cut short first.
    pub fn block_on<T>(&self, future: Pin<&mut dyn Future<Output = T>>) -> Result<T, Detail> {
        self.interrupt.block_on(self.executor, self.is_cleanup, future)
    }
}
