//! Remembers who owes what.
//!
//! | Request | Does |
//! |---|---|
//! | `POST /bills/CENTS` | splits a bill among the people in the body, one on each line |
//! | `GET /debts` | gives a line of `NAME,CENTS` for each person |

use std::error::Error;

use postgres::Client;
use tiny_http::{Method, Request, Response, Server};

/// Makes the tables, unless they are there.
pub fn migrate(database: &mut Client) -> Result<(), postgres::Error> {
    database.batch_execute("CREATE TABLE IF NOT EXISTS shares (person text NOT NULL, cents bigint NOT NULL)")
}

/// Answers requests until the server is unblocked.
pub fn serve(server: &Server, database: &mut Client) {
    for mut request in server.incoming_requests() {
        let (status, body) = answer(&mut request, database).unwrap_or_else(|error| (500, error.to_string()));
        // A client that has gone needs no answer.
        let _ = request.respond(Response::from_string(body).with_status_code(status));
    }
}

fn answer(request: &mut Request, database: &mut Client) -> Result<(u16, String), Box<dyn Error>> {
    let body = std::io::read_to_string(request.as_reader())?;
    let cents = request.url().strip_prefix("/bills/").and_then(|cents| cents.parse().ok());
    Ok(match (request.method(), request.url(), cents) {
        (Method::Post, _, Some(cents)) => add_bill(database, cents, &body.lines().collect::<Vec<_>>())?,
        (Method::Get, "/debts", _) => (200, debts(database)?),
        _ => (404, "there is no such page".to_owned()),
    })
}

fn add_bill(database: &mut Client, cents: u32, people: &[&str]) -> Result<(u16, String), postgres::Error> {
    let Some(shares) = split::by_dividing(cents, people.len()) else {
        return Ok((400, "somebody has to pay".to_owned()));
    };
    let shares: Vec<_> = shares.into_iter().map(i64::from).collect();
    database.execute("INSERT INTO shares SELECT * FROM unnest($1::text[], $2::bigint[])", &[&people, &shares])?;
    Ok((201, String::new()))
}

fn debts(database: &mut Client) -> Result<String, postgres::Error> {
    let rows = database.query("SELECT person, sum(cents)::bigint FROM shares GROUP BY person ORDER BY person", &[])?;
    Ok(rows.iter().map(|row| format!("{},{}\n", row.get::<_, &str>(0), row.get::<_, i64>(1))).collect())
}
