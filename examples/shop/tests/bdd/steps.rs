//! Steps in the shop's own words.

use cwt::{DocString, Table, given, then, when};
use serde::Deserialize;
use shop::{OrderLine, Packing, Product, format_money};
use shop_steps::{Api, Method, Result};

use crate::money::Money;

#[derive(Deserialize)]
struct Shelf {
    product: String,
    unit_price: Money,
    in_stock: u32,
}

#[given("the store sells:")]
async fn sells(api: &mut Api, table: Table) -> Result {
    for Shelf { product, unit_price, in_stock } in table.deserialize()? {
        let product = Product { name: product, cents: unit_price.cents, stock: in_stock };
        api.send(Method::POST, "/products", serde_json::to_string(&product)?).await?.success()?;
    }
    Ok(())
}

#[when("{int} x {string} are sent for, to be sold at {money}")]
async fn send_for(api: &mut Api, stock: u32, name: String, price: Money) -> Result {
    let product = Product { name, cents: price.cents, stock };
    api.send(Method::POST, "/deliveries", serde_json::to_string(&product)?).await?.success()?;
    Ok(())
}

#[when("I order {int} x {string}")]
async fn order_one(api: &mut Api, quantity: u32, product: String) -> Result {
    order(api, &[OrderLine { product, quantity, packing: Packing::Loose }]).await
}

#[when("I order:")]
async fn order_several(api: &mut Api, table: Table) -> Result {
    order(api, &table.deserialize()?).await
}

/// A refusal is no error here: a later step says what it expects.
async fn order(api: &mut Api, lines: &[OrderLine]) -> Result {
    api.send(Method::POST, "/orders", serde_json::to_string(lines)?).await?;
    Ok(())
}

#[then("I pay {money}")]
fn pay(api: &Api, total: Money) -> Result {
    assert_eq!(api.last_reply()?.success()?.json()?["cents"], total.cents);
    Ok(())
}

#[then("the order is refused with {string}")]
fn refused(api: &Api, reason: &str) -> Result {
    let reply = api.last_reply()?;
    cwt::check!(reply.status.is_client_error(), "the status is {}", reply.status);
    cwt::check_eq!(reply.json()?["error"], reason);
    Ok(())
}

#[then("the store has:")]
#[then("the store soon has:", within = 2)]
async fn has(api: &mut Api, expected: Table) -> Result {
    let reply = api.send(Method::GET, "/products", String::new()).await?.success()?;
    let products: Vec<Product> = serde_json::from_str(&reply.body)?;
    let row = |Product { name, cents, stock }| [name, format_money(cents), stock.to_string()];
    expected.assert_rows_in_any_order(products.into_iter().map(row));
    Ok(())
}

#[then("the menu reads:")]
async fn menu_reads(api: &mut Api, expected: &DocString) -> Result {
    expected.assert_text(&api.send(Method::GET, "/menu", String::new()).await?.success()?.body);
    Ok(())
}
