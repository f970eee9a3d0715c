//! Turns what a function returns into a pass or a described failure.

use std::convert::Infallible;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::marker::PhantomData;
use std::ops::Deref;

use cwt_core::outcome::{Cause, Detail};

/// How a step or hook has ended.
pub type Ending = Result<(), Detail>;

/// What a function has returned, unless it was cut short.
type Returned<T> = Result<T, Detail>;

#[diagnostic::on_unimplemented(
    message = "a step or hook returns `()` or `Result<(), E>`, not `{Self}`",
    label = "nothing would look at this value",
    note = "to check a condition, use `assert!`"
)]
pub trait Verdict<E>: Sized {
    fn as_result(returned: Returned<Self>) -> Returned<Result<(), E>>;
}

#[diagnostic::do_not_recommend]
impl Verdict<Infallible> for () {
    fn as_result(returned: Returned<()>) -> Returned<Result<(), Infallible>> {
        returned.map(Ok)
    }
}

#[diagnostic::do_not_recommend]
impl<E> Verdict<E> for Result<(), E> {
    fn as_result(returned: Returned<Self>) -> Returned<Self> {
        returned
    }
}

pub fn returned<T>(value: T) -> Returned<T> {
    Ok(value)
}

pub fn conclude<E>(describe: fn(E) -> String, returned: Returned<Result<(), E>>) -> Ending {
    returned?.map_err(|error| failure(describe(error)))
}

pub fn failure(message: String) -> Detail {
    Detail::new(Cause::Error, message)
}

pub fn displayed<E: Display>(error: E) -> String {
    format!("{error:#}")
}

/// Finds the best way to describe an error that its type allows: each wrapper dereferences to the
/// next, and method lookup stops at the first whose bound holds.
pub struct AsError<E>(AsDisplay<E>);
pub struct AsDisplay<E>(AsDebug<E>);
pub struct AsDebug<E>(AsName<E>);
pub struct AsName<E>(PhantomData<E>);

macro_rules! falls_back {
    ($($better:ident => $next:ident),*) => {$(
        impl<E> Deref for $better<E> {
            type Target = $next<E>;

            fn deref(&self) -> &$next<E> {
                &self.0
            }
        }
    )*};
}

falls_back!(AsError => AsDisplay, AsDisplay => AsDebug, AsDebug => AsName);

impl<E> AsError<E> {
    const NEW: Self = Self(AsDisplay(AsDebug(AsName(PhantomData))));

    pub fn of(_error: &E) -> Self {
        Self::NEW
    }

    pub fn of_returned(_returned: &Returned<Result<(), E>>) -> Self {
        Self::NEW
    }
}

impl<E: Into<Box<dyn Error>>> AsError<E> {
    pub fn describer(&self) -> fn(E) -> String {
        |error| {
            let error = error.into();
            let chain = std::iter::successors(Some(&*error), |&error| error.source());
            chain.map(ToString::to_string).collect::<Vec<_>>().join("\ncaused by: ")
        }
    }
}

impl<E: Display> AsDisplay<E> {
    pub fn describer(&self) -> fn(E) -> String {
        displayed
    }
}

impl<E: Debug> AsDebug<E> {
    pub fn describer(&self) -> fn(E) -> String {
        |error| format!("{error:?}")
    }
}

impl<E> AsName<E> {
    pub fn describer(&self) -> fn(E) -> String {
        |_| format!("an error of type `{}`", std::any::type_name::<E>())
    }
}
