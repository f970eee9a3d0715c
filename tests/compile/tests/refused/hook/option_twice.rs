#[cwt::after(order = 1, order = 2)]
fn close() {}

fn main() {}
