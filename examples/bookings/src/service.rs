//! `POST /bookings` and `GET /bookings/ID`. A booking is confirmed once the service has been idle for a moment.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response, Server};

use crate::{Result, store};

const IDLE: Duration = Duration::from_millis(20);

#[derive(Deserialize)]
struct Wish {
    guest: String,
    nights: u32,
}

pub fn serve(port: &str) -> Result {
    let server = Server::http(format!("127.0.0.1:{port}"))?;
    let is_json = Header::from_bytes("Content-Type", "application/json").map_err(|()| "a bad header")?;
    loop {
        let Some(mut request) = server.recv_timeout(IDLE)? else {
            confirm_all()?;
            continue;
        };
        let (status, body) = answer(&mut request).unwrap_or_else(|error| (422, json!({ "error": error.to_string() })));
        request
            .respond(Response::from_string(body.to_string()).with_status_code(status).with_header(is_json.clone()))?;
    }
}

fn answer(request: &mut Request) -> Result<(u16, Value)> {
    if (request.method(), request.url()) == (&Method::Post, "/bookings") {
        let Wish { guest, nights } = serde_json::from_reader(request.as_reader())?;
        return Ok((201, json!(store::add(&guest, nights)?)));
    }
    let found = store::all()?.into_iter().find(|booking| request.url().strip_prefix("/bookings/") == Some(&booking.id));
    Ok(found.map_or((404, json!({ "error": "there is no such booking" })), |booking| (200, json!(booking))))
}

fn confirm_all() -> Result {
    let mut bookings = store::all()?;
    if bookings.iter().all(|booking| booking.confirmed) {
        return Ok(());
    }
    bookings.iter_mut().for_each(|booking| booking.confirmed = true);
    store::save(&bookings)
}
