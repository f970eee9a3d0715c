//! Stores and their stock, in SQLite.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

const SCHEMA: &str = "
    PRAGMA foreign_keys = ON;
    CREATE TABLE IF NOT EXISTS stores (id INTEGER PRIMARY KEY AUTOINCREMENT);
    CREATE TABLE IF NOT EXISTS products (
        store INTEGER NOT NULL REFERENCES stores ON DELETE CASCADE,
        name TEXT NOT NULL,
        cents INTEGER NOT NULL,
        stock INTEGER NOT NULL,
        PRIMARY KEY (store, name)
    );";

/// Something that a store sells.
#[derive(Debug, Serialize, Deserialize)]
pub struct Product {
    /// Unique in its store.
    pub name: String,
    /// The price of one.
    pub cents: u32,
    /// How many are left.
    pub stock: u32,
}

/// Some of one product.
#[derive(Debug, Serialize, Deserialize)]
pub struct OrderLine {
    /// The product's name.
    pub product: String,
    /// How many.
    pub quantity: u32,
    /// How they are packed.
    #[serde(default)]
    pub packing: Packing,
}

/// How the goods of an order line are handed over.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Packing {
    /// As they are.
    #[default]
    Loose,
    /// In one parcel, for a fee.
    GiftWrapped,
}

impl Packing {
    fn cents(self) -> u32 {
        match self {
            Self::Loose => 0,
            Self::GiftWrapped => 50,
        }
    }
}

pub(crate) enum Error {
    NoSuchStore,
    NoSuchProduct(String),
    TooFew { product: String, stock: u32 },
    TotalTooLarge,
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

/// The shop's data.
pub struct Database(Mutex<Connection>);

impl Database {
    /// Opens the file, and creates it if it is missing.
    ///
    /// # Errors
    /// If SQLite cannot open or write it.
    pub fn open(path: &Path) -> rusqlite::Result<Self> {
        let connection = Connection::open(path)?;
        connection.execute_batch(SCHEMA)?;
        Ok(Self(Mutex::new(connection)))
    }

    /// A panic rolls its transaction back, so a poisoned lock still guards sound data.
    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn in_store<T>(&self, store: i64, work: impl FnOnce(&Connection) -> Result<T, Error>) -> Result<T, Error> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        if !transaction.prepare("SELECT 1 FROM stores WHERE id = ?1")?.exists([store])? {
            return Err(Error::NoSuchStore);
        }
        let value = work(&transaction)?;
        transaction.commit()?;
        Ok(value)
    }

    pub(crate) fn open_store(&self) -> Result<i64, Error> {
        Ok(self.connection().query_row("INSERT INTO stores DEFAULT VALUES RETURNING id", [], |row| row.get(0))?)
    }

    pub(crate) fn close_store(&self, store: i64) -> Result<(), Error> {
        self.in_store(store, |sql| {
            sql.execute("DELETE FROM stores WHERE id = ?1", [store])?;
            Ok(())
        })
    }

    pub(crate) fn put_product(&self, store: i64, product: &Product) -> Result<(), Error> {
        self.in_store(store, |sql| {
            let values = (store, &product.name, product.cents, product.stock);
            sql.execute("INSERT OR REPLACE INTO products VALUES (?1, ?2, ?3, ?4)", values)?;
            Ok(())
        })
    }

    pub(crate) fn products(&self, store: i64) -> Result<Vec<Product>, Error> {
        self.in_store(store, |sql| {
            let mut query = sql.prepare("SELECT name, cents, stock FROM products WHERE store = ?1 ORDER BY name")?;
            let products = query
                .query_map([store], |row| Ok(Product { name: row.get(0)?, cents: row.get(1)?, stock: row.get(2)? }))?;
            Ok(products.collect::<Result<_, _>>()?)
        })
    }

    /// Takes every line out of stock, or none, and gives the total in cents.
    pub(crate) fn order(&self, store: i64, lines: &[OrderLine]) -> Result<u32, Error> {
        self.in_store(store, |sql| {
            lines.iter().try_fold(0, |total: u32, line| {
                let cost = take_from_stock(sql, store, line)?.checked_mul(line.quantity);
                cost.and_then(|cost| total.checked_add(cost)?.checked_add(line.packing.cents()))
                    .ok_or(Error::TotalTooLarge)
            })
        })
    }
}

/// Gives the price of one.
fn take_from_stock(sql: &Connection, store: i64, line: &OrderLine) -> Result<u32, Error> {
    let OrderLine { product, quantity, .. } = line;
    let (cents, stock): (u32, u32) = sql
        .query_row("SELECT cents, stock FROM products WHERE store = ?1 AND name = ?2", (store, product), |row| {
            row.try_into()
        })
        .optional()?
        .ok_or_else(|| Error::NoSuchProduct(product.clone()))?;
    let left = stock.checked_sub(*quantity).ok_or_else(|| Error::TooFew { product: product.clone(), stock })?;
    sql.execute("UPDATE products SET stock = ?3 WHERE store = ?1 AND name = ?2", (store, product, left))?;
    Ok(cents)
}
