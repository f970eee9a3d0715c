//! The HTTP routes.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use serde::Serialize;

use crate::database::{Database, Error, OrderLine, Product};
use crate::money::format_money;

const DELIVERY_TIME: Duration = Duration::from_millis(50);

type Shared = State<Arc<Database>>;

/// The shop's API over this database.
pub fn router(database: Database) -> Router {
    Router::new()
        .route("/stores", post(open_store))
        .route("/stores/{store}", delete(close_store))
        .route("/stores/{store}/products", get(list_products).post(put_product))
        .route("/stores/{store}/menu", get(menu))
        .route("/stores/{store}/deliveries", post(deliver))
        .route("/stores/{store}/orders", post(order))
        .with_state(Arc::new(database))
}

#[derive(Serialize)]
struct Opened {
    id: i64,
}

#[derive(Serialize)]
struct Receipt {
    cents: u32,
    total: String,
}

#[derive(Serialize)]
struct Refusal {
    error: String,
}

async fn open_store(database: Shared) -> Result<Json<Opened>, Error> {
    blocking(move || database.open_store()).await.map(|id| Json(Opened { id }))
}

async fn close_store(database: Shared, Path(store): Path<i64>) -> Result<(), Error> {
    blocking(move || database.close_store(store)).await
}

async fn list_products(database: Shared, Path(store): Path<i64>) -> Result<Json<Vec<Product>>, Error> {
    blocking(move || database.products(store)).await.map(Json)
}

/// The prices as plain text.
async fn menu(database: Shared, Path(store): Path<i64>) -> Result<String, Error> {
    let products = blocking(move || database.products(store)).await?;
    let line = |Product { name, cents, .. }| format!("{name:.<12}{}", format_money(cents));
    Ok(products.into_iter().map(line).collect::<Vec<_>>().join("\n"))
}

async fn put_product(database: Shared, Path(store): Path<i64>, Json(product): Json<Product>) -> Result<(), Error> {
    blocking(move || database.put_product(store, &product)).await
}

/// The supplier takes a while, so the request is only accepted.
async fn deliver(database: Shared, Path(store): Path<i64>, Json(product): Json<Product>) -> StatusCode {
    tokio::task::spawn_blocking(move || {
        std::thread::sleep(DELIVERY_TIME);
        database.put_product(store, &product).inspect_err(|_| tracing::warn!(store, "a delivery is lost"))
    });
    StatusCode::ACCEPTED
}

async fn order(database: Shared, Path(store): Path<i64>, lines: Json<Vec<OrderLine>>) -> Result<Json<Receipt>, Error> {
    blocking(move || database.order(store, &lines))
        .await
        .map(|cents| Json(Receipt { cents, total: format_money(cents) }))
}

/// SQLite waits for the disk, which an async task must not.
async fn blocking<T: Send + 'static>(query: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(query).await.expect("the query does not panic")
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, error) = match self {
            Self::NoSuchStore => (StatusCode::NOT_FOUND, "no such store".into()),
            Self::NoSuchProduct(product) => (StatusCode::NOT_FOUND, format!("we do not sell {product}")),
            Self::TooFew { product, stock } => (StatusCode::CONFLICT, format!("only {stock} x {product} left")),
            Self::TotalTooLarge => (StatusCode::UNPROCESSABLE_ENTITY, "the total is too large".into()),
            Self::Sqlite(error) => {
                tracing::error!(%error, "the database failed");
                (StatusCode::INTERNAL_SERVER_ERROR, "the database failed".into())
            }
        };
        (status, Json(Refusal { error })).into_response()
    }
}
