//! Steps whose failures happen on other threads, or are caught.

use std::panic::{catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, spawn};

use cwt::{check, fixture, step};

use crate::journal::is_first_time;

#[step("a thread says {string} as it panics")]
fn unjoined(message: String) {
    let _ = spawn(move || panic!("{message}")).join();
}

#[step("a thread panics on purpose")]
fn allowed() {
    assert!(spawn(|| cwt::allow_panic(|| panic!("it is meant so"))).join().is_err());
}

#[step("a thread panics on purpose, and then by mistake")]
fn allowed_only_once() {
    let _ = spawn(|| {
        let _ = catch_unwind(|| cwt::allow_panic(|| panic!("it is meant so")));
        panic!("this is not meant");
    })
    .join();
}

#[step("a joined thread passes on its third try", within = 60)]
fn joined_patiently(tries: &mut super::Tries) {
    tries.0 += 1;
    let count = tries.0;
    spawn(move || assert!(count > 2, "not yet")).join().unwrap();
}

#[step("an assertion holds a lock as it fails", within = 60)]
fn poisons() {
    static MAILS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
    assert_eq!(*MAILS.lock().unwrap(), 1, "no mail has come");
}

#[step("the product panics on a thread of its own")]
fn product() {
    assert!(spawn(cwt_cli_product::crash).join().is_err());
}

#[step(regex = "^a thread's panic reaches the step by (unwrap|resume|scope|error), the first time$")]
fn joined(way: &str) -> Result<(), String> {
    let is_first = is_first_time(way);
    let work = move || assert!(!is_first, "the worker is unwell");
    match way {
        "unwrap" => spawn(work).join().unwrap(),
        "resume" => spawn(work).join().unwrap_or_else(|panic| resume_unwind(panic)),
        "scope" => scope(|scope| _ = [scope.spawn(work), scope.spawn(work)]),
        _ => spawn(work).join().map_err(|panic| panic.downcast_ref::<&str>().unwrap().to_string())?,
    }
    Ok(())
}

#[step("a step that fails the first time, after a thread has panicked for reasons of its own")]
fn coincidence() {
    if is_first_time("coincidence") {
        unjoined("unrelated".to_owned());
        panic!("the first try fails");
    }
}

#[step("the panic hook is replaced")]
fn replace_hook() {
    std::panic::set_hook(Box::new(|_| ()));
}

#[step(regex = "^a step that catches its own (skip|pending)$")]
fn catches(kind: &str) {
    assert!(catch_unwind(|| if kind == "skip" { cwt::skip!("not here") } else { cwt::pending!() }).is_err());
}

struct Cache;

#[fixture(scope = run)]
fn cache() -> Cache {
    check!(false, "the cache is cold");
    Cache
}

#[step("a cache whose fixture fails a check")]
fn uses_cache(_: &Cache) {}

struct Index;

/// Is built only when a scenario has ended, which must be one that has given up waiting for it.
#[fixture(scope = run)]
fn index() -> Index {
    IS_INDEXING.store(true, Ordering::SeqCst);
    while !IS_WITNESS_DROPPED.load(Ordering::SeqCst) {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    Index
}

static IS_INDEXING: AtomicBool = AtomicBool::new(false);
static IS_WITNESS_DROPPED: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Witness;

impl Drop for Witness {
    fn drop(&mut self) {
        IS_WITNESS_DROPPED.store(true, Ordering::SeqCst);
    }
}

#[step("another scenario builds the index", within = 60)]
fn is_indexing(_: &Witness) {
    assert!(IS_INDEXING.load(Ordering::SeqCst));
}

#[step("the index")]
fn uses_index(_: &Index) {}

struct Mock;

impl Drop for Mock {
    fn drop(&mut self) {
        panic!("the mock was not called");
    }
}

#[step("a drop panics while the step does")]
fn double_panic() {
    let _mock = Mock;
    panic!("what went wrong first");
}
