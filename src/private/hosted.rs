//! What `#[fixture(scope = run, hosted)]` names.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use cwt_core::definition::Function;
use cwt_core::exec::registered::{Body, FixtureBody, FixtureFunction, HostedBody, Need};
use cwt_core::type_key::TypeKey;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[diagnostic::on_unimplemented(
    message = "a hosted fixture returns `(Handle, Owner)`, or a `Result` of it, with a handle that can be sent to other processes",
    label = "this gives `{Self}`",
    note = "steps take `&Handle`, so it must be `Serialize + DeserializeOwned + Send + Sync`: derive serde's two traits for it",
    note = "the owner is any value whose drop stops what the fixture has started"
)]
pub trait Hostable {
    const HANDLE: TypeKey;

    fn write_handle(pair: &dyn Any) -> Result<Vec<u8>, String>;

    fn read_handle(bytes: &[u8]) -> Result<Arc<dyn Any + Send + Sync>, String>;
}

#[diagnostic::do_not_recommend]
impl<H: Serialize + DeserializeOwned + Send + Sync + 'static, O: 'static> Hostable for (H, O) {
    const HANDLE: TypeKey = TypeKey::of::<H>();

    fn write_handle(pair: &dyn Any) -> Result<Vec<u8>, String> {
        let (handle, _) = pair.downcast_ref::<Self>().expect("the fixture has returned its own type");
        // Fields go by name, since serde's attributes can leave some out.
        rmp_serde::to_vec_named(handle).map_err(|error| error.to_string())
    }

    fn read_handle(bytes: &[u8]) -> Result<Arc<dyn Any + Send + Sync>, String> {
        Ok(Arc::new(rmp_serde::from_slice::<H>(bytes).map_err(|error| error.to_string())?))
    }
}

/// All that depends on the returned type is in this one call, so that a wrong type gets one error.
pub const fn fixture<T: Hostable>(
    _returned: PhantomData<T>,
    function: Function,
    needs: &'static [Need],
    start: Body<Box<dyn Any>>,
) -> FixtureFunction {
    let body = HostedBody { start, write_handle: T::write_handle, read_handle: T::read_handle };
    FixtureFunction { key: T::HANDLE, function, needs, body: FixtureBody::Hosted(body) }
}
