use cwt::{fixture, given};

// The kit asks with `--error` for a run that fails before any scenario. Two fixtures for one type do that.
struct Contested;

#[fixture]
fn one() -> Contested {
    Contested
}

#[fixture]
fn other() -> Contested {
    Contested
}

#[given("a step")]
fn passes() {}
