#[cwt::then("it is empty")]
fn is_empty() -> bool {
    false
}

fn main() {}
