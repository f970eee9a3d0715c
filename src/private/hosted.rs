//! What `#[fixture(scope = run, hosted)]` names.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use cwt_core::definition::Function;
use cwt_core::exec::registered::{Body, FixtureBody, FixtureFunction, HostedBody, Need};
use cwt_core::type_key::TypeKey;
use cwt_os::packed;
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
        packed::encode_with_names(handle).map_err(|error| error.to_string())
    }

    fn read_handle(bytes: &[u8]) -> Result<Arc<dyn Any + Send + Sync>, String> {
        let handle: H = packed::decode_with_names(bytes).map_err(|error| error.to_string())?;
        Ok(Arc::new(handle))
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

#[test]
fn a_handle_arrives_whole_whatever_serde_s_attributes_do() {
    use std::collections::HashMap;
    use std::net::SocketAddr;

    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    #[serde(untagged)]
    enum Address {
        Socket { socket: SocketAddr },
    }
    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Handle {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        password: Option<String>,
        #[serde(flatten)]
        address: Address,
        ports: HashMap<(u8, u8), u16>,
        limit: f64,
    }
    let address = Address::Socket { socket: SocketAddr::from(([127, 0, 0, 1], 80)) };
    let pair = (Handle { password: None, address, ports: HashMap::from([((1, 2), 3)]), limit: f64::INFINITY }, ());
    let copy = <(Handle, ())>::read_handle(&<(Handle, ())>::write_handle(&pair).unwrap()).unwrap();
    assert_eq!(copy.downcast_ref(), Some(&pair.0));
}
