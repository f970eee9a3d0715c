//! The definitions.

use bdd::{DocString, Expected, Table, Vars, given, then, when};
use cwt_steps::Result;
use cwt_steps::http::{self, Http};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shop::{OrderLine, Packing, Product};

use crate::money::Money;

#[derive(Serialize, Deserialize)]
struct Shelf {
    product: String,
    unit_price: Money,
    in_stock: u32,
}

fn post(http: &mut Http, path: &str, body: &(impl Serialize + ?Sized)) -> Result {
    // As a variable's value, the body is sent whatever it holds.
    let mut vars = Vars::default();
    vars.set("body", serde_json::to_string(body)?);
    http::send_json(http, &vars, "POST", path, &"${body}".into())
}

fn json(http: &Http) -> Result<Value> {
    Ok(serde_json::from_slice(http.response()?.bytes())?)
}

#[given("the store sells:")]
fn sells(http: &mut Http, table: &Table) -> Result {
    for Shelf { product, unit_price, in_stock } in table.deserialize()? {
        post(http, "/products", &Product { name: product, cents: unit_price.cents, stock: in_stock })?;
        http::status_is(http, 200)?;
    }
    Ok(())
}

#[when("{int} x {string} are sent for, to be sold at {money}")]
fn send_for(http: &mut Http, stock: u32, name: String, price: Money) -> Result {
    post(http, "/deliveries", &Product { name, cents: price.cents, stock })?;
    http::status_is(http, 202)
}

#[when("I order {int} x {string}")]
fn order_one(http: &mut Http, quantity: u32, product: String) -> Result {
    post(http, "/orders", &[OrderLine { product, quantity, packing: Packing::Loose }][..])
}

#[when("I order:")]
fn order_several(http: &mut Http, table: &Table) -> Result {
    post(http, "/orders", &table.deserialize::<OrderLine>()?)
}

#[then("I pay {money}")]
fn pay(http: &Http, total: Expected<Money>) -> Result {
    http::status_is(http, 200)?;
    total.assert(Money { cents: u32::deserialize(&json(http)?["cents"])? });
    Ok(())
}

#[then("the order is refused with {string}")]
fn refused(http: &Http, reason: &str) -> Result {
    bdd::check!((400..500).contains(&http.response()?.status()));
    bdd::check_eq!(json(http)?["error"], reason);
    Ok(())
}

#[then("the store has:")]
#[then("the store soon has:", within = 2)]
fn has(http: &mut Http, vars: &Vars, expected: &Table) -> Result {
    http::send(http, vars, "GET", "/products")?;
    let shelf = |Product { name, cents, stock }| Shelf { product: name, unit_price: Money { cents }, in_stock: stock };
    expected.assert_records_in_any_order(Vec::deserialize(json(http)?)?.into_iter().map(shelf));
    Ok(())
}

#[then("the menu reads:")]
fn menu_reads(http: &mut Http, vars: &mut Vars, expected: &DocString) -> Result {
    http::send(http, vars, "GET", "/menu")?;
    http::is(http, vars, expected)
}
