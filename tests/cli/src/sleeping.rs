//! Steps that sleep or block, and a run fixture that only one step needs. The journal has `+NAME` and `-NAME` around each scenario.

use std::future::poll_fn;
use std::task::Poll;
use std::time::Duration;

use cwt::{Scenario, after, before, before_all, fixture, step};

use crate::journal::note;

#[before]
fn enter(scenario: &Scenario) {
    note(&format!("+{}", scenario.name()));
}

#[after]
fn leave(scenario: &Scenario) {
    note(&format!("-{}", scenario.name()));
}

#[before_all(tags = "@global")]
fn begin() {}

struct Server;

#[fixture(scope = run)]
fn server() -> Server {
    Server
}

struct Client;

#[fixture]
fn client(_: &Server) -> Client {
    Client
}

#[step("a client")]
fn has_client(_: &Client) {}

fn started() -> usize {
    std::fs::read_to_string("journal").unwrap().lines().filter(|line| line.starts_with('+')).count()
}

/// Sleeps until another thread has done the work.
async fn elsewhere(work: impl FnOnce() + Send + 'static) {
    let ((done, is_done), mut work) = (std::sync::mpsc::channel(), Some(work));
    poll_fn(|context| {
        if let Some(work) = work.take() {
            let (done, waker) = (done.clone(), context.waker().clone());
            std::thread::spawn(move || {
                work();
                let _ = done.send(());
                waker.wake();
            });
        }
        is_done.try_recv().map_or(Poll::Pending, Poll::Ready)
    })
    .await;
}

#[step("I sleep until {int} have started")]
async fn sleeps_until(count: usize) {
    elsewhere(move || {
        while started() < count {
            std::thread::sleep(Duration::from_millis(20));
        }
    })
    .await;
}

#[step("I am waiting until {int} have started")]
fn wait_for_others(count: usize) {
    cwt::waiting(|| {
        cwt::waiting(|| ());
        while started() < count {
            std::thread::sleep(Duration::from_millis(20));
        }
    });
}

#[step("I sleep {int} ms")]
async fn sleeps(millis: u64) {
    elsewhere(move || std::thread::sleep(Duration::from_millis(millis))).await;
}

#[step("I sleep for ever")]
async fn sleeps_for_ever() {
    std::future::pending::<()>().await;
}

#[step("{int} have started in time", within = 60)]
fn have_started(count: usize) {
    assert!(started() >= count);
}

#[step("more than {int} soon have started", within = 1)]
fn more_have_started(count: usize) {
    assert!(started() > count);
}

#[step("I hold {int} files for {int} ms")]
async fn holds_files(count: usize, millis: u64) {
    let _files: Vec<_> = (0..count).map(|_| std::fs::File::open("journal").unwrap()).collect();
    sleeps(millis).await;
}

#[step("a step that fails")]
fn fails() {
    panic!("on purpose");
}

#[step("a step that passes")]
fn passes() {}

#[step("I block {int} ms")]
fn blocks(millis: u64) {
    std::thread::sleep(Duration::from_millis(millis));
}

#[step("I block and yield")]
async fn yields() {
    let mut polls = 0..5;
    poll_fn(|context| {
        blocks(2);
        context.waker().wake_by_ref();
        if polls.next().is_some() { Poll::Pending } else { Poll::Ready(()) }
    })
    .await;
}
