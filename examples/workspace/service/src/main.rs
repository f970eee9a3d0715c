//! `split-service ADDRESS` serves the database that `DATABASE_URL` names.

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let address = std::env::args().nth(1).ok_or("usage: split-service ADDRESS")?;
    let url = std::env::var("DATABASE_URL").map_err(|_| "DATABASE_URL is not set")?;
    let mut database = postgres::Client::connect(&url, postgres::NoTls)?;
    split_service::migrate(&mut database)?;
    split_service::serve(&tiny_http::Server::http(address)?, &mut database);
    Ok(())
}
