//! A closure of the user's that the runner calls outside any scenario.

use std::fmt;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};
use std::sync::Arc;

pub struct Callback<A, R = ()> {
    function: Arc<dyn Fn(&A) -> R + Send + Sync>,
    /// Where it was given to the runner.
    place: &'static Location<'static>,
}

impl<A, R> Callback<A, R> {
    #[track_caller]
    pub fn new(function: impl Fn(&A) -> R + Send + Sync + 'static) -> Self {
        Self { function: Arc::new(function), place: Location::caller() }
    }

    /// If it panics, the panic is printed as usual, and the error says where the closure is.
    pub fn call(&self, argument: &A) -> Result<R, String> {
        let call = AssertUnwindSafe(|| cwt_core::exec::allow_panic(|| (self.function)(argument)));
        catch_unwind(call).map_err(|_| format!("{self:?} has panicked"))
    }
}

impl<A, R> Clone for Callback<A, R> {
    fn clone(&self) -> Self {
        Self { function: Arc::clone(&self.function), place: self.place }
    }
}

impl<A, R> fmt::Debug for Callback<A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the closure at {}:{}", self.place.file(), self.place.line())
    }
}
