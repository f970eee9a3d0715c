//! Steps in the service's own words, made of the ready-made ones. Each scenario starts the real program on its own database.

use std::collections::HashMap;

use cwt::{Table, Vars, before, then, when};
use cwt_steps::cli::{self, Cli};
use cwt_steps::http::{self, Http};

use crate::Result;
use crate::database::Database;

const SERVE: &str = "split-service 127.0.0.1:${port}";

#[before]
fn start(cli: &mut Cli, http: &mut Http, vars: &Vars, database: &Database) -> Result {
    cli.set_env("DATABASE_URL", &database.url);
    http::set_base_url(http, vars, "http://127.0.0.1:${port}");
    cli::start(cli, vars, SERVE)
}

#[when("the service is restarted")]
fn restart(cli: &mut Cli, vars: &Vars) -> Result {
    cli::stop(cli)?;
    cli::start(cli, vars, SERVE)
}

#[when("{string} share a bill of {int} cents")]
fn share(http: &mut Http, vars: &Vars, people: &str, cents: u32) -> Result {
    http::send_text(http, vars, "POST", &format!("/bills/{cents}"), &people.replace(", ", "\n").into())?;
    http::status_is(http, 201)
}

#[then("the debts are")]
fn debts_are(http: &mut Http, vars: &Vars, expected: Table) -> Result {
    http::send(http, vars, "GET", "/debts")?;
    http::status_is(http, 200)?;
    let record = |line| HashMap::<_, _>::from_iter(["person", "cents"].into_iter().zip(str::split(line, ',')));
    expected.assert_records(http.response()?.text()?.lines().map(record));
    Ok(())
}
