#[derive(cwt::Parameter)]
enum Fruit {
    Apple,
    #[param(name = "apple")]
    Pear,
}

fn main() {}
