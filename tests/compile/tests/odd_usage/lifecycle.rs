//! The forms that hooks and fixtures take.

use std::future::ready;
use std::num::ParseIntError;
use std::rc::Rc;
use std::sync::atomic::{AtomicU8, Ordering};

use cwt::{Scenario, Step, after, after_all, after_step, before, before_all, before_step, fixture, given};

use crate::{Seen, assert_seen};

type Parsed<T> = Result<T, ParseIntError>;

struct Base(AtomicU8);

struct Local(Rc<u8>);

struct Wrapped<T>(T);

struct Broken;

struct Unprintable;

#[fixture(scope = run)]
async fn base() -> Parsed<Base> {
    ready("1").await.parse().map(AtomicU8::new).map(Base)
}

#[fixture(scope = scenario)]
fn local(base: &Base) -> Local {
    Local(Rc::new(base.0.load(Ordering::SeqCst) + 1))
}

#[fixture]
async fn wrapped(local: &mut Local, scenario: &Scenario) -> Wrapped<(u8, String)> {
    Wrapped(ready((*local.0, scenario.name().to_owned())).await)
}

#[fixture]
fn broken() -> Result<Broken, Unprintable> {
    Err(Unprintable)
}

#[before_all]
fn raise_base(base: &Base) {
    base.0.fetch_add(10, Ordering::SeqCst);
}

#[after_all(tags = "@spoiled")]
async fn spoil() -> Result<(), &'static str> {
    ready(Err("spoiled at the end")).await
}

const EARLY: i32 = -5;

const fn sum<const A: i32, const B: i32>() -> i32 {
    A + B
}

#[before]
#[after]
fn around(seen: &mut Seen) {
    seen.note(0);
}

#[before(order = sum::<EARLY, -1>(), tags = "@a and not @b", name = "first of all")]
async fn early(seen: &mut Seen) -> Parsed<()> {
    seen.note(ready("-1").await.parse::<i8>()?);
    Ok(())
}

#[before_step]
#[after_step(order = if cfg!(windows) { sum::<1, 2>() } else { 1 << 2 })]
fn around_step(seen: &mut Seen, step: &Step, local: Option<&Local>) {
    seen.note((step.text(), local.is_some()));
}

#[given("wrapped")]
fn use_wrapped(seen: &mut Seen, wrapped: &Wrapped<(u8, String)>) {
    seen.note(&wrapped.0);
}

#[given("broken")]
fn use_broken(_: &Broken) {}

#[test]
fn hooks_and_fixtures_may_be_async_fallible_and_stacked() {
    assert_seen!(
        "@a\nScenario: S\nGiven wrapped",
        ["-1", "0", r#"("wrapped", false)"#, r#"(12, "S")"#, r#"("wrapped", true)"#, "0"]
    );
}

#[test]
fn their_errors_fail_the_run() {
    for (source, expected) in [
        ("Given broken", "while building `Broken`: an error of type"),
        ("@spoiled\nScenario:\nGiven wrapped", "spoiled at the end"),
    ] {
        let failure = cwt::crosscheck_expect_error!(in self, source).to_string();
        assert!(failure.contains(expected), "{failure}");
    }
}
