//! Steps that spawn local tasks, and that pause time.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use cwt::{before_all, fixture, step};
use tokio::task::{spawn_local, yield_now};
use tokio::time::{Instant, sleep};

thread_local! {
    /// How many tickers of this thread have been spawned and not dropped.
    static TICKERS: Cell<u32> = const { Cell::new(0) };
}

#[derive(Default)]
struct Ticks(Rc<Cell<u32>>);

struct OnDrop(fn());

impl Drop for OnDrop {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[step("a ticker")]
fn ticker(ticks: &Ticks) {
    assert_eq!(TICKERS.replace(1), 0, "an earlier ticker is alive");
    let ticks = Rc::clone(&ticks.0);
    let alive = OnDrop(|| TICKERS.set(0));
    spawn_local(async move {
        let _alive = alive;
        loop {
            sleep(Duration::from_millis(1)).await;
            ticks.set(ticks.get() + 1);
        }
    });
}

#[step("it ticks {int} times")]
async fn ticks(ticks: &Ticks, count: u32) {
    let goal = ticks.0.get() + count;
    while ticks.0.get() < goal {
        sleep(Duration::from_millis(1)).await;
    }
}

#[step("it has ticked {int} times", within = 60)]
fn has_ticked(ticks: &Ticks, count: u32) {
    assert!(ticks.0.get() >= count);
}

#[step("a local task checks in a first try", within = 60)]
async fn checks_in_first_try(ticks: &Ticks) {
    if ticks.0.replace(1) == 0 {
        unheard("checks".into()).await;
        panic!("not yet");
    }
}

#[step("a local task that never rests")]
fn never_rests() {
    spawn_local(async {
        loop {
            yield_now().await;
        }
    });
}

fn misbehave(how: &str) {
    match how {
        "panics" => panic!("lost in a task"),
        "skips" => cwt::skip!(),
        _ => cwt::check!(1 > 2),
    }
}

#[step("a local task {word} unheard")]
async fn unheard(how: String) {
    let _ = spawn_local(async move { misbehave(&how) }).await;
}

/// The place of this panic is in std, which is no test code.
#[step("a task of the product panics")]
async fn product_panics() {
    assert!(tokio::spawn(async { Duration::ZERO - Duration::MAX }).await.is_err());
}

#[step("a local task panics and is joined")]
async fn joined() {
    spawn_local(async { misbehave("panics") }).await.unwrap();
}

#[step("a local task {word} when it is cancelled")]
fn when_cancelled(how: &str) {
    let guard = if how == "panics" { OnDrop(|| misbehave("panics")) } else { OnDrop(|| misbehave("checks")) };
    spawn_local(async move {
        let _guard = guard;
        std::future::pending::<()>().await;
    });
}

#[step("an async step blocks in place")]
async fn blocks_in_place() {
    assert_eq!(tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(async { 7 })), 7);
}

struct Shared;

#[fixture(scope = run)]
fn shared() -> Shared {
    spawn_local(async {});
    Shared
}

#[step("a run fixture with a local task")]
fn uses_shared(_: &Shared) {}

struct OfFeature;

#[fixture(scope = feature)]
fn of_feature() -> OfFeature {
    spawn_local(async {});
    OfFeature
}

#[step("a feature fixture with a local task")]
fn uses_feature_fixture(_: &OfFeature) {}

#[before_all(tags = "@local")]
fn begin() {
    spawn_local(async {});
}

#[step("time is paused")]
async fn pauses() {
    tokio::time::pause();
}

#[step("a year passes on a runtime of the step's own")]
fn own_runtime() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let start = Instant::now();
        let year = Duration::from_secs(365 * 24 * 60 * 60);
        sleep(year).await;
        assert!(start.elapsed() >= year);
    });
}
