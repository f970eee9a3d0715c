//! Gives each scenario a store of its own, so that scenarios can run in parallel.

use cwt::{Vars, before};
use cwt_steps::Result;
use cwt_steps::http::{self, Http};

use crate::server::Server;

/// From here on, paths are those inside the new store.
#[before(order = -1)]
fn open_store(server: &Server, http: &mut Http, vars: &mut Vars) -> Result {
    let stores = format!("http://{}/stores", server.address);
    http::send(http, vars, "POST", &stores)?;
    http::is(http, vars, &r#"{ "id": ${store:int} }"#.into())?;
    http::set_base_url(http, vars, &(stores + "/${store}"));
    Ok(())
}

#[before(tags = "@stocked")]
fn stock_tea(http: &mut Http, vars: &Vars) -> Result {
    http::send_json(http, vars, "POST", "/products", &r#"{ "name": "tea", "cents": 250, "stock": 10 }"#.into())?;
    http::status_is(http, 200)
}
