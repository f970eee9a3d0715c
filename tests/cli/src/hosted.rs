//! A hosted server, and a hosted gateway in front of it. `HOSTED` says how the server misbehaves.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use cwt::{after_all, before_all, fixture, step};
use serde::{Deserialize, Serialize};

use crate::journal::{is_first_time, note};

#[derive(Serialize, Deserialize)]
struct Server {
    address: SocketAddr,
    password: String,
}

/// An owner need not be `Send`.
struct Listening(#[expect(dead_code, reason = "it is only kept open")] Rc<TcpListener>);

fn is(behaviour: &str) -> bool {
    std::env::var("HOSTED").is_ok_and(|chosen| chosen == behaviour)
}

fn wait_for(file: &str) {
    while !Path::new(file).exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[fixture(scope = run, hosted)]
fn server() -> std::io::Result<(Server, Listening)> {
    std::fs::write("host", std::process::id().to_string())?;
    note("up");
    println!("the server greets");
    cwt::log("the server logs");
    match () {
        () if is("error") => return Err(std::io::Error::other("no such image")),
        () if is("panic") => panic!("the port is taken"),
        () if is("abort") => std::process::abort(),
        () if is("skip") => cwt::skip!("no docker here"),
        () if is("check") => cwt::check!(false, "the schema is old"),
        () if is("slow") => wait_for("go"),
        () if is("stray") => _ = std::thread::spawn(|| panic!("the server's thread fails")).join(),
        () => {}
    }
    let listener = TcpListener::bind("127.0.0.1:0")?;
    Ok((Server { address: listener.local_addr()?, password: "swordfish".into() }, Listening(Rc::new(listener))))
}

impl Drop for Listening {
    fn drop(&mut self) {
        if is("slow drop") {
            note("stopping");
            wait_for("stop");
        }
        note("down");
        assert!(!is("bad drop"), "the server will not stop");
    }
}

#[derive(Serialize, Deserialize)]
struct Gateway(SocketAddr);

struct Forwarding;

#[fixture(scope = run, hosted)]
async fn gateway(server: &Server) -> (Gateway, Forwarding) {
    note("gateway up");
    (Gateway(server.address), Forwarding)
}

impl Drop for Forwarding {
    fn drop(&mut self) {
        note("gateway down");
    }
}

#[step("I use the server")]
fn use_server(server: &Server) -> std::io::Result<()> {
    assert_eq!(server.password, "swordfish");
    TcpStream::connect(server.address).map(|_| note("used"))
}

#[step("I use the gateway")]
fn use_gateway(gateway: &Gateway) -> std::io::Result<()> {
    TcpStream::connect(gateway.0).map(|_| note("used"))
}

#[step("I hold the server for ever")]
fn hold(_: &Server) {
    note("holding");
    wait_for("never");
}

#[step("I hold the server until told")]
fn hold_until_told(_: &Server) {
    note("holding");
    wait_for("go");
}

#[step("I wait with the server")]
async fn wait(_: &Server) {
    note("holding");
    std::future::pending().await
}

#[step("I let the server start")]
fn let_start() -> std::io::Result<()> {
    std::fs::write("go", "")
}

/// The delay gives a server that does not wait for the last one the time to show it.
#[step("I let the last server stop soon")]
fn let_stop() {
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(1));
        std::fs::write("stop", "")
    });
}

#[step("I crash")]
fn crash() {
    std::process::abort();
}

#[step("I fail once")]
fn fail_once() {
    assert!(!is_first_time("failure"));
}

#[step("I need nothing")]
fn nothing() {}

struct Pool(SocketAddr);

#[fixture(scope = run)]
fn pool(server: &Server) -> Pool {
    Pool(server.address)
}

#[before_all(tags = "@global")]
fn open(_: &Pool) {
    note("before all");
}

#[after_all(tags = "@global")]
fn close(pool: &Pool) -> std::io::Result<()> {
    TcpStream::connect(pool.0).map(|_| note("after all"))
}
