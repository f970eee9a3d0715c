#[derive(cwt::Parameter)]
enum Fruit {
    Apple,
    Other(String),
}

fn main() {}
