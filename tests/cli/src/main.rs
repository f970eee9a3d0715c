//! The test binary that these tests drive. `PROBE` names the module whose definitions it uses.

mod opencypher;
mod pitfalls;
mod steps;

use cwt::{Definitions, Runner};

fn main() {
    let module = std::env::var("PROBE").unwrap_or_else(|_| "steps".into());
    let outcome = Runner::new().definitions(Definitions::in_module(&format!("probe::{module}"))).run();
    if std::env::var_os("PROBE_DROPS_OUTCOME").is_none() {
        outcome.exit();
    }
}

mod catch_all {
    #[cwt::step("{}")]
    fn anything(_: &str, _: &cwt::Step) {}
}

mod backtracking {
    #[cwt::step("{} {} {} {} {} x {word}")]
    fn slow_to_fail(_: &[String]) {}
}

mod unusable {
    struct Bare;

    #[cwt::step("a step")]
    fn needs_a_fixture(_: &Bare) {}
}
