//! Each scenario has a service of its own, on its own database.

use std::sync::Arc;

use cwt::{Table, fixture, then, when};
use tiny_http::Server;

use crate::Result;
use crate::database::Database;

struct Service(Arc<Server>);

#[fixture]
fn service(database: &Database) -> Result<Service> {
    let server = Arc::new(Server::http("127.0.0.1:0")?);
    let mut client = database.connect()?;
    let serving = Arc::clone(&server);
    std::thread::spawn(move || split_service::serve(&serving, &mut client));
    Ok(Service(server))
}

impl Drop for Service {
    fn drop(&mut self) {
        self.0.unblock();
    }
}

impl Service {
    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.0.server_addr())
    }
}

#[when("{string} share a bill of {int} cents")]
fn share(service: &Service, people: &str, cents: u32) -> Result {
    let response =
        minreq::post(service.url(&format!("/bills/{cents}"))).with_body(people.replace(", ", "\n")).send()?;
    assert_eq!((response.status_code, response.as_str()?), (201, ""));
    Ok(())
}

#[when("the service is restarted")]
fn restart(running: &mut Service, database: &Database) -> Result {
    *running = service(database)?;
    Ok(())
}

#[then("a bill for nobody is refused with {string}")]
fn is_refused(service: &Service, message: &str) -> Result {
    let response = minreq::post(service.url("/bills/100")).send()?;
    assert_eq!((response.status_code, response.as_str()?), (400, message));
    Ok(())
}

#[then("the debts are")]
fn debts_are(service: &Service, expected: Table) -> Result {
    let response = minreq::get(service.url("/debts")).send()?;
    assert_eq!(response.status_code, 200);
    expected.assert_rows(response.as_str()?.lines().map(|line| line.split(',')));
    Ok(())
}
