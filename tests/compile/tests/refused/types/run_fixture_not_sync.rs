struct Counter(std::cell::Cell<u32>);

#[cwt::fixture(scope = run)]
fn counter() -> Counter {
    Counter(0.into())
}

fn main() {}
