//! What the `tokio` feature promises to steps, checked on both engines.

use std::cell::Cell;
use std::rc::Rc;

use cwt::{assert_crosscheck_eq, crosscheck_eval, crosscheck_expect_error, fixture, given, when};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

#[derive(Default)]
struct Answer(u32);

#[derive(Default)]
struct Doubler(Option<(oneshot::Sender<u32>, JoinHandle<u32>)>);

#[given("a task spawned by a sync step")]
fn spawn(doubler: &mut Doubler) {
    let (sender, receiver) = oneshot::channel();
    doubler.0 = Some((sender, tokio::spawn(async { receiver.await.unwrap() * 2 })));
}

#[given("a task spawned by an async step")]
async fn spawn_while_async(doubler: &mut Doubler) {
    spawn(doubler);
    tokio::task::yield_now().await;
}

#[when("the task is sent {int}")]
async fn send(doubler: &mut Doubler, answer: &mut Answer, number: u32) {
    let (sender, task) = doubler.0.take().unwrap();
    sender.send(number).unwrap();
    answer.0 = task.await.unwrap();
}

#[test]
fn a_task_spawned_in_one_step_lives_on_in_the_next() {
    for step in ["a sync step", "an async step"] {
        let session = crosscheck_eval!(format!("Given a task spawned by {step}\nWhen the task is sent 21"));
        assert_crosscheck_eq!(session, |answer: &Answer| answer.0, 42);
    }
}

#[when("an Rc of {int} is held across an await")]
async fn hold_rc(answer: &mut Answer, number: u32) {
    let held = Rc::new(Cell::new(number));
    tokio::task::yield_now().await;
    answer.0 = held.get();
}

#[test]
fn a_future_need_not_be_send() {
    let session = crosscheck_eval!("When an Rc of 7 is held across an await");
    assert_crosscheck_eq!(session, |answer: &Answer| answer.0, 7);
}

/// Its drop panics with what a task gave it, which shows both that it ran and that the task did.
#[derive(Default)]
struct Connection;

impl Drop for Connection {
    fn drop(&mut self) {
        let farewell = Handle::current().block_on(tokio::spawn(async { "goodbye from a task" })).unwrap();
        panic!("{farewell}");
    }
}

struct Pool {
    _connection: Connection,
}

#[fixture(scope = run)]
fn pool() -> Pool {
    Pool { _connection: Connection }
}

#[given("scenario state")]
fn scenario_state(_: &Connection) {}

#[given("a run fixture")]
fn run_fixture(_: &Pool) {}

#[test]
fn a_drop_can_reach_the_runtime() {
    for source in ["Given scenario state", "Given a run fixture"] {
        let failure = crosscheck_expect_error!(source).to_string();
        assert!(failure.contains("goodbye from a task"), "{failure}");
    }
}
