#[derive(cwt::Parameter)]
#[param(name = "{fruit}")]
enum Fruit {
    Apple,
}

fn main() {}
