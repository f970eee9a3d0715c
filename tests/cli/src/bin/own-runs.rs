//! A test binary whose `main` puts its run together from closures. `PROBE` says which run.

#[path = "../journal.rs"]
#[expect(dead_code, reason = "the other binary uses the rest")]
mod journal;

use cwt::{Definitions, Runner, Scenario, Suite};

use crate::journal::note;

#[derive(Default)]
struct Shop(u32);

struct Bank(u32);

/// It has `Default`, but no attribute takes it.
#[derive(Default)]
struct Unseen;

#[cwt::fixture]
fn bank() -> Bank {
    Bank(100)
}

#[cwt::then("the total is {int}")]
fn in_the_shop(shop: &Shop, total: u32) {
    assert_eq!(shop.0, total);
}

#[cwt::then("the total is {int}")]
fn in_the_bank(bank: &Bank, total: u32) {
    assert_eq!(bank.0, total);
}

mod common {
    #[cwt::step("nothing")]
    fn nothing() {}

    #[cwt::step("it fails")]
    fn fails() {
        panic!("broken");
    }
}

fn common() -> Definitions {
    Definitions::in_module("own_runs::common")
}

fn describe(scenario: &Scenario) -> String {
    let steps: Vec<_> = scenario.steps().map(|step| step.text()).collect();
    format!("{}/{}/{}", scenario.feature().name(), scenario.rule().unwrap_or("-"), steps.join("+"))
}

fn coins() -> Definitions {
    let add = |definitions: Definitions, (coin, cents): (&str, u32)| {
        definitions.given(&format!("{{int}} {coin}(s)"), move |bank: &mut Bank, _, captures| {
            bank.0 += cents * captures[0].parse::<u32>().unwrap();
        })
    };
    [("nickel", 5), ("dime", 10)]
        .into_iter()
        .fold(Definitions::none(), add)
        .when("it hangs", |_: &mut (), _, _| cwt::block_on(std::future::pending()))
        .then(r"^I have (\d+)( cents)?$", |bank: &mut Bank, _, captures| assert_eq!(bank.0.to_string(), captures[0]))
        .then("I own {int}", |_: &mut (), _, _| {})
}

fn main() {
    let mut runner = Runner::new().definitions(common());
    let runner = match std::env::var("PROBE").unwrap().as_str() {
        "suites" => Runner::new()
            .suite(
                Suite::new("shop")
                    .definitions(Definitions::for_state::<Shop>())
                    .filter(|it| it.has_tag("shop"))
                    .before(|shop: &mut Shop, _| shop.0 = 7),
            )
            .suite(Suite::new("bank").definitions(Definitions::for_state::<Bank>()).filter(|it| it.has_tag("bank")))
            .after(|shop: Option<&mut Shop>, it| note(&format!("{:?}:{}", shop.map(|shop| shop.0), describe(it)))),
        "steps" => runner.definitions(coins()),
        "union" => runner.definitions(coins().and(common()).and(common())),
        "faults" => runner.definitions(coins().given("a {", |_: &mut (), _, _| {})),
        "unseen" => runner.before(|_: &mut Unseen, _| {}),
        "bad-filter" => runner.filter(|_| panic!("no answer")),
        "text" => {
            let text = |name| format!("Feature: M\n  Scenario: {name}\n    Given 1 dime\n    Then I have {name}\n");
            runner.definitions(coins()).text("good", text("110")).text("bad", text("0"))
        }
        "two-runners" => {
            let run = |wanted: bool| {
                Runner::new().definitions(common()).filter(move |it| it.has_tag("shop") == wanted).run().code()
            };
            std::process::exit(run(true).max(run(false)).into())
        }
        "results" => runner
            .on_result(|result| note(&format!("{}:{}:{}", result.scenario().name(), result.status(), result.tries())))
            .on_result(|result| assert!(result.scenario().failure().is_some())),
        "writers" => {
            let [junit, json] = ["r.xml", "r.json"].map(|name| std::fs::File::create(name).unwrap());
            runner.junit_to(junit).json_to(json)
        }
        "full-writer" => runner.junit_to(std::io::Cursor::new([0; 10])),
        "flags" => {
            let flags = format!("{:?},{}", runner.take_value("--url"), runner.take_flag("--fast"));
            runner.default_args(["--tags", "not @slow"]).before(move |_: &mut (), _| note(&flags))
        }
        _ => panic!("there is no such run"),
    };
    runner.run().exit()
}
