//! Steps for runs that mix flags and faults. Each notes what it is about to do, under its scenario's name.

use cwt::{Scenario, after_all, check, step};

use crate::journal::{is_first_time, note};

#[derive(Default)]
struct Explosive;

impl Drop for Explosive {
    fn drop(&mut self) {
        panic!("the drop fails");
    }
}

fn block() -> ! {
    loop {
        std::thread::park();
    }
}

#[step("it {word}")]
async fn act(deed: &str, scenario: &Scenario) {
    let name = scenario.name();
    let deed = match deed.strip_suffix("-once") {
        Some(deed) if is_first_time(name) => deed,
        Some("dodges") => "skips",
        Some(_) => "passes",
        None => deed,
    };
    note(&format!("{name} {deed}"));
    match deed {
        "fails" | "dodges" => panic!("it fails"),
        "checks" => check!(false),
        "joins" => std::thread::spawn(|| panic!("a thread fails")).join().unwrap(),
        "skips" => cwt::skip!(),
        "catches" => _ = std::panic::catch_unwind(|| cwt::skip!()),
        "waits" => cwt::pending!(),
        "strays" => _ = std::thread::spawn(|| panic!("nobody looks at this")).join(),
        "hangs" => std::future::pending().await,
        "blocks" => block(),
        "aborts" => std::process::abort(),
        "exits" => std::process::exit(0),
        "terminates" => {
            let runner = std::fs::read_to_string("runner").unwrap();
            std::process::Command::new("sh").args(["-c", &format!("kill -TERM {runner}")]).status().unwrap();
            block()
        }
        _ => {}
    }
}

#[step("its drop explodes")]
fn explodes(_: &Explosive, scenario: &Scenario) {
    note(&format!("{} fails", scenario.name()));
}

#[after_all(tags = "@untidy")]
fn untidy() {
    note("- strays");
    panic!("the after-all hook fails");
}
