//! `bookings add GUEST NIGHTS`, `import FILE`, `list`, and `serve --port PORT`.

mod service;
mod store;

use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["add", guest, nights] => add(guest, nights),
        ["import", path] => import(path),
        ["list"] => list(),
        ["serve", "--port", port] => service::serve(port),
        _ => Err("the commands are add, import, list and serve".into()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}

fn add(guest: &str, nights: &str) -> Result {
    let booking = store::add(guest, nights.parse()?)?;
    println!("booked {} for {} euros", booking.id, booking.price);
    Ok(())
}

fn import(path: &str) -> Result {
    let text = if path == "-" { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(path) };
    for line in text.map_err(|_| format!("cannot read {path}"))?.lines() {
        let (guest, nights) = line.rsplit_once(' ').ok_or("each line has a guest and a number of nights")?;
        add(guest, nights)?;
    }
    Ok(())
}

fn list() -> Result {
    store::all()?.iter().for_each(|booking| println!("{}  {}, {} nights", booking.id, booking.guest, booking.nights));
    Ok(())
}
