const APPLE: &str = "an apple";

#[cwt::given(APPLE)]
fn apple() {
    println!("{APPLE}");
}

fn main() {}
