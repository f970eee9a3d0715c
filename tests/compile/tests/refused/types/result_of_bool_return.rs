#[cwt::then("it is empty")]
async fn is_empty() -> Result<bool, String> {
    Ok(false)
}

fn main() {}
