//! Steps that show how many scenarios are in flight.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use cwt::step;
use tokio::sync::Barrier;

#[step("{int} scenarios meet")]
async fn meet(count: usize) {
    static BARRIER: OnceLock<Barrier> = OnceLock::new();
    BARRIER.get_or_init(|| Barrier::new(count)).wait().await;
}

#[step("it sleeps {int} ms")]
async fn sleeps(millis: u64) {
    tokio::time::sleep(Duration::from_millis(millis)).await;
}

#[step(regex = "^(the step|a local task) works and yields, with a core of its own$")]
async fn works(who: &str) {
    static AT_WORK: AtomicUsize = AtomicUsize::new(0);
    let work = async {
        for _ in 0..5 {
            std::thread::sleep(Duration::from_millis(2));
            tokio::task::yield_now().await;
        }
    };
    assert!(AT_WORK.fetch_add(1, Ordering::SeqCst) < std::thread::available_parallelism().unwrap().get());
    if who == "the step" {
        work.await;
    } else {
        tokio::task::spawn_local(work).await.unwrap();
    }
    AT_WORK.fetch_sub(1, Ordering::SeqCst);
}
