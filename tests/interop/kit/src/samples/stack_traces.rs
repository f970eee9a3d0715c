use cwt::when;

#[when("a step throws an exception")]
fn fails() {
    panic!("BOOM");
}
