//! The test binary that these tests drive. `PROBE` names the module whose definitions it uses, or
//! several for one run each. `MODULE:PATH` gives a run its own features, and `MODULE:+PATH` one more argument.

mod hosted;
mod journal;
mod market;
mod mixed;
mod mutate;
mod opencypher;
mod pitfalls;
mod sleeping;
mod steps;
mod suites;
mod update;

use cwt::{Definitions, Runner};

fn main() -> std::io::Result<()> {
    let modules = std::env::var("PROBE").unwrap_or_else(|_| "steps".into());
    match modules.as_str() {
        "helper" => return hold_a_lock(),
        "mixed" if journal::is_first_time("runner") => std::fs::write("runner", std::process::id().to_string())?,
        "suites" => suites::runner().run().exit(),
        "update-twice" => update::run_twice(),
        _ => {}
    }
    let run = |word: &str| {
        let (module, features) = word.split_once(':').map_or((word, None), |(module, path)| (module, Some(path)));
        let runner = Runner::new().definitions(Definitions::in_module(&format!("probe::{module}")));
        match features.and_then(|path| path.strip_prefix('+')) {
            Some(argument) => runner.args(std::env::args().skip(1).chain([argument.to_owned()])).run(),
            None => features.into_iter().fold(runner, Runner::features).run(),
        }
    };
    let outcomes: Vec<_> = modules.split(' ').map(run).collect();
    if std::env::var_os("PROBE_DROPS_OUTCOME").is_none() {
        std::process::exit(outcomes.iter().map(cwt::Outcome::code).max().unwrap_or_default().into());
    }
    Ok(())
}

/// Stands for a program that a step starts. The lock is free again when it is dead.
fn hold_a_lock() -> std::io::Result<()> {
    let file = std::fs::File::create("helper.new")?;
    file.lock()?;
    std::fs::rename("helper.new", "helper.lock")?;
    std::thread::sleep(std::time::Duration::from_secs(600));
    Ok(())
}

mod catch_all {
    #[cwt::step("{}")]
    fn anything(_: &str, _: &cwt::Step) {}
}

mod backtracking {
    #[cwt::step("{} {} {} {} {} x {word}")]
    fn slow_to_fail(_: &[String]) {}
}

mod invalid {
    #[cwt::before_all]
    fn too_early(_: &cwt::Scenario) {}
}

mod unusable {
    struct Bare;

    struct Page;

    #[cwt::step("a step")]
    fn needs_a_fixture(_: &Bare) {}

    #[cwt::fixture]
    fn page(_: &Bare) -> Page {
        Page
    }

    #[cwt::step("a page")]
    fn needs_it_through_a_fixture(_: &Page) {}

    #[cwt::before_step(tags = "@each")]
    fn before_each_step(_: &Bare) {}

    #[cwt::before_all(tags = "@all")]
    fn before_the_run(_: &Bare) {}

    #[cwt::after]
    fn looks_for_it(bare: Option<&Bare>, page: Option<&Page>) {
        assert!(bare.is_none() && page.is_none());
    }

    #[cwt::step("nothing is needed")]
    fn needs_nothing() {}
}
