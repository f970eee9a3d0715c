//! A port that no other scenario has, in any process.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use cwt::{Vars, fixture};
use socket2::{Domain, Socket, Type};

/// Below the ports that any system hands out by itself, so that no outgoing connection takes one.
const FIRST: u16 = 20_000;
const LAST: u16 = 32_766;
const TRIES: usize = 200;

/// The scenario's own free TCP port on 127.0.0.1, which is also `${port}`.
///
/// The port itself must stay free for the program. So only even ports are handed out, and a scenario claims one by keeping
/// the odd port above it bound, which other processes see too.
#[derive(Debug)]
pub struct Port {
    number: u16,
    _next: Socket,
}

impl Port {
    /// Its number.
    #[must_use]
    pub fn number(&self) -> u16 {
        self.number
    }

    fn claim(number: u16) -> io::Result<Self> {
        let next = bind(number + 1)?;
        // This only tests that it is free. A process that another thread is starting may keep a copy of the socket for a
        // moment, and the option lets a server bind the port all the same.
        bind(number)?.set_reuse_address(true)?;
        Ok(Self { number, _next: next })
    }
}

/// It does not listen, so nothing can connect to it.
fn bind(port: u16) -> io::Result<Socket> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into())?;
    Ok(socket)
}

#[fixture]
fn port(vars: &mut Vars) -> Result<Port, String> {
    let claim = || Port::claim(fastrand::u16(FIRST..=LAST) & !1);
    let port = (1..TRIES).find_map(|_| claim().ok()).map_or_else(claim, Ok);
    let port = port.map_err(|error| format!("no port from {FIRST} to {LAST} is free: {error}"))?;
    vars.set("port", port.number);
    Ok(port)
}
