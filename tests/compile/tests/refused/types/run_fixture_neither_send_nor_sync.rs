struct Counter(std::rc::Rc<u32>);

#[cwt::fixture(scope = run)]
fn counter() -> Result<Counter, String> {
    Ok(Counter(0.into()))
}

fn main() {}
