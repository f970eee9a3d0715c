//! One server for the whole run, and one database for each scenario.

use std::path::PathBuf;

use cwt::fixture;
use postgres::{Client, NoTls};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::cluster::Cluster;

/// How any process of the run reaches the server.
#[derive(Clone, Serialize, Deserialize)]
pub struct Postgres {
    socket_folder: PathBuf,
}

impl Postgres {
    fn url(&self, database: &str) -> String {
        format!("host='{}' user=postgres dbname={database}", self.socket_folder.display())
    }

    fn connect(&self, database: &str) -> Result<Client> {
        Ok(Client::connect(&self.url(database), NoTls)?)
    }
}

/// The migrations run once, in a template that each scenario copies.
#[fixture(scope = run, hosted)]
fn postgres() -> Result<(Postgres, Cluster)> {
    let cluster = Cluster::start()?;
    let postgres = Postgres { socket_folder: cluster.socket_folder().to_owned() };
    let mut admin = postgres.connect("postgres")?;
    admin.batch_execute("CREATE DATABASE migrated")?;
    admin.batch_execute("CREATE SEQUENCE scenarios")?;
    split_service::migrate(&mut postgres.connect("migrated")?)?;
    Ok((postgres, cluster))
}

/// It needs no `Drop`, since it goes with the server.
pub struct Database {
    pub url: String,
}

#[fixture]
fn database(postgres: &Postgres) -> Result<Database> {
    let mut admin = postgres.connect("postgres")?;
    // The server does the counting, since each process would have a counter of its own.
    let name = format!("scenario_{}", admin.query_one("SELECT nextval('scenarios')", &[])?.get::<_, i64>(0));
    admin.batch_execute(&format!("CREATE DATABASE {name} TEMPLATE migrated"))?;
    cwt::log(format!("database {name} at {}", postgres.socket_folder.display()));
    Ok(Database { url: postgres.url(&name) })
}
