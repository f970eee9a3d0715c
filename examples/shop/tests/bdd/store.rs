//! Gives each scenario a store of its own, so that scenarios can run in parallel.

use cwt::{after, before, fixture};
use serde_json::json;
use shop_steps::{Api, Method, Result};

use crate::server::Server;

/// The client that the steps of both crates share. Its paths are those inside the new store.
#[fixture]
async fn open_store(server: &Server) -> Result<Api> {
    let stores = format!("http://{}/stores", server.address);
    let opened = Api::new(stores.clone()).send(Method::POST, "", String::new()).await?.success()?.json()?;
    Ok(Api::new(format!("{stores}/{}", opened["id"])))
}

#[before(tags = "@stocked")]
async fn stock_tea(api: &mut Api) -> Result {
    let tea = json!({ "name": "tea", "cents": 250, "stock": 10 });
    api.send(Method::POST, "/products", tea.to_string()).await?.success()?;
    Ok(())
}

/// After-hooks run from the highest order down, so the others still find the store open.
#[after(order = -1)]
async fn close_store(api: Option<&mut Api>) -> Result {
    if let Some(api) = api {
        api.send(Method::DELETE, "", String::new()).await?.success()?;
    }
    Ok(())
}
