//! One definition that answers every step.

#[cwt::step("{}")]
fn anything(_text: &str, _step: &cwt::Step) {}
