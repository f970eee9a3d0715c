//! A program that does what its arguments say.

use std::fs::File;
use std::io::{self, Write};
use std::process::{Command, exit};
use std::{env, thread};

use tiny_http::{Header, Request, Response, Server};

fn main() -> io::Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["echo", ref words @ ..] => words.iter().for_each(|word| println!("[{word}]")),
        ["env", name] => println!("{}", env::var(name).unwrap_or_default()),
        ["pwd"] => println!("{}", env::current_dir()?.display()),
        ["cat"] => _ = io::copy(&mut io::stdin(), &mut io::stdout())?,
        ["exit", code] => {
            eprint!("giving up\r\n");
            exit(code.parse().unwrap())
        }
        ["abort"] => std::process::abort(),
        ["flood"] => loop {
            io::stdout().write_all(&[b'\n'; 1 << 16])?;
        },
        // The system lifts the lock when the process dies.
        ["hold", path] => {
            let file = File::create(path)?;
            file.lock()?;
            println!("holding as {}", std::process::id());
            hang()
        }
        ["parent", ref rest @ ..] => _ = Command::new(env::current_exe()?).args(rest).status()?,
        ["leave", ref rest @ ..] => _ = Command::new(env::current_exe()?).args(rest).spawn()?,
        ["serve", port] => {
            Server::http(format!("127.0.0.1:{port}")).unwrap().incoming_requests().zip(1..).for_each(answer)
        }
        _ => panic!("there is no such command"),
    }
    Ok(())
}

fn hang() -> ! {
    loop {
        thread::park();
    }
}

/// Most paths give the request back as text.
fn answer((mut request, count): (Request, u32)) {
    let header = |name: &str, value: &str| Header::from_bytes(name, value).unwrap();
    let response = match request.url() {
        "/hang" => hang(),
        "/binary" => Response::from_data([0xff, 0xfe]).with_header(header("Content-Type", "image/png")),
        "/huge" => Response::from_data(vec![b' '; 65 << 20]),
        "/moved" => Response::from_string("").with_status_code(302).with_header(header("Location", "/a%20b?c=d")),
        "/login" => {
            Response::from_string(r#"{"access_token": "hunter2"}"#).with_header(header("Set-Cookie", "sid=hunter2"))
        }
        "/count" => Response::from_string(format!(r#"{{"count": {count}}}"#)).with_status_code(if count < 3 {
            503
        } else {
            200
        }),
        _ => {
            let headers: String = request
                .headers()
                .iter()
                .map(|it| format!("{}: {}\n", it.field.to_string().to_lowercase(), it.value))
                .collect();
            let body = io::read_to_string(request.as_reader()).unwrap();
            Response::from_string(format!("{} {}\n{headers}{body}", request.method(), request.url()))
        }
    };
    let _ = request.respond(response);
}
