//! Everything that generated code names. None of it is API.

pub mod cell;
pub mod check;
pub mod direct;
mod errors;
pub mod hosted;

use std::any::Any;
use std::convert::Infallible;
use std::marker::PhantomData;
use std::str::FromStr;
use std::sync::Arc;

pub use cwt_core::definition::*;
use cwt_core::exec::Notes;
pub use cwt_core::exec::registered::*;
pub use cwt_core::exec::{Call, stop};
use cwt_core::outcome::{Cause, Detail};
use cwt_core::type_key::TypeKey;
pub use inventory::submit;
pub use std::result::Result::{Err, Ok};

pub use self::errors::*;

pub const fn id_of<T: 'static>(_function: &T) -> FunctionId {
    FunctionId::Linked(TypeKey::of::<T>())
}

/// `FromStr`, with a message for a type that lacks it. rustc would not show the message if `E` were
/// an associated type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a step's text",
    label = "this type needs `FromStr`",
    note = "a plain enum gets it from `#[derive(cwt::Parameter)]`; state is taken as `&{Self}` or `&mut {Self}`"
)]
pub trait Parsable<E>: Sized {
    fn capture(call: &Call<'_>, position: usize, describe: fn(E) -> String) -> Result<Self, Detail>;

    fn optional_capture(call: &Call<'_>, position: usize, describe: fn(E) -> String) -> Result<Option<Self>, Detail>;
}

#[diagnostic::do_not_recommend]
impl<T: FromStr<Err = E> + 'static, E> Parsable<E> for T {
    fn capture(call: &Call<'_>, position: usize, describe: fn(E) -> String) -> Result<T, Detail> {
        call.parse(position, describe)
    }

    fn optional_capture(call: &Call<'_>, position: usize, describe: fn(E) -> String) -> Result<Option<T>, Detail> {
        call.parse_optional(position, describe)
    }
}

type MakeDefault = Option<fn() -> Box<dyn Any>>;

pub const fn need<T: 'static>(name: &'static str, is_mutable: bool, is_optional: bool, default: MakeDefault) -> Need {
    Need { key: TypeKey::of::<T>(), name, is_mutable, is_optional, default }
}

/// Finds out whether `T: Default`: where it is, the inherent constant hides the trait's.
pub struct Probe<T>(PhantomData<T>);

impl<T: Default + 'static> Probe<T> {
    pub const DEFAULT: MakeDefault = Some(|| Box::new(T::default()));
}

pub trait NoDefault {
    const DEFAULT: MakeDefault = None;
}

impl<T> NoDefault for Probe<T> {}

/// What a fixture returned. Where that is a `Result`, the inherent items hide the trait's.
pub struct Built<T>(pub T);

impl<T: 'static, E> Built<Result<T, E>> {
    pub const PRODUCT: TypeKey = TypeKey::of::<T>();
    pub const TYPE: PhantomData<T> = PhantomData;

    pub fn into_result(self) -> Result<T, E> {
        self.0
    }
}

pub trait Infallibly<T: 'static> {
    const PRODUCT: TypeKey = TypeKey::of::<T>();
    const TYPE: PhantomData<T> = PhantomData;

    fn into_result(self) -> Result<T, Infallible>;
}

impl<T: 'static> Infallibly<T> for Built<T> {
    fn into_result(self) -> Result<T, Infallible> {
        Ok(self.0)
    }
}

pub fn boxed<T: 'static>(value: T) -> Box<dyn Any> {
    Box::new(value)
}

#[diagnostic::on_unimplemented(
    message = "threads share a run fixture or a feature fixture, so `{Self}` must be `Send` and `Sync`",
    label = "this cannot be shared",
    note = "use `Mutex` for `Cell` or `RefCell`, and `Arc` for `Rc`; or leave out `scope`"
)]
pub trait Shareable {
    fn shared(self) -> Arc<dyn Any + Send + Sync>;
}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync + 'static> Shareable for T {
    fn shared(self) -> Arc<dyn Any + Send + Sync> {
        Arc::new(self)
    }
}

#[track_caller]
pub fn fail_check(message: String) {
    let place = Some(std::panic::Location::caller().to_string());
    let check = Detail { place, ..Detail::new(Cause::Check, &message) };
    // A local task shares its thread with whichever step is waiting, and `within` drops the checks of a failed try.
    let Some(notes) = Notes::current().filter(|_| !crate::executor::is_in_task()) else {
        cwt_core::exec::fail_stray_check(check);
        panic!("{message}");
    };
    notes.fail(check);
}

/// Binaries and examples are also built with the default harness, and there it is no mistake.
#[track_caller]
pub fn refuse_default_harness(is_test_target: bool) {
    assert!(
        !is_test_target,
        "no feature was run: in Cargo.toml, give this target a [[test]] entry with `harness = false`"
    );
}
