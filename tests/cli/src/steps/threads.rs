//! Steps whose failures happen on other threads, or are caught.

use std::panic::{catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, spawn};
use std::time::{Duration, Instant};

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
        "scope" => scope(|scope| _ = scope.spawn(work)),
        _ => spawn(work).join().map_err(|panic| panic.downcast_ref::<&str>().unwrap().to_string())?,
    }
    Ok(())
}

fn shared_helper(who: &str) {
    panic!("{who} is unwell");
}

/// The panic comes once the other scenario has begun, so that it could take it for its own.
#[step("a thread that is left behind panics in the helper")]
fn left_behind() {
    spawn(|| {
        wait_for(&HAS_JOINER_BEGUN);
        let _ = spawn(|| shared_helper("the other")).join();
        HAS_OTHER_PANICKED.store(true, Ordering::SeqCst);
    });
}

#[step("a joined thread panics in the helper, the first time")]
fn joiner() {
    if !HAS_JOINER_BEGUN.swap(true, Ordering::SeqCst) {
        wait_for(&HAS_OTHER_PANICKED);
        spawn(|| shared_helper("the joined")).join().unwrap();
    }
}

static HAS_JOINER_BEGUN: AtomicBool = AtomicBool::new(false);
static HAS_OTHER_PANICKED: AtomicBool = AtomicBool::new(false);

fn wait_for(flag: &AtomicBool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !flag.load(Ordering::SeqCst) {
        assert!(Instant::now() < deadline, "the other scenario has not come");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[step("the product's panic reaches the step")]
fn product_joined() {
    spawn(cwt_cli_product::crash).join().unwrap();
}

#[cwt::before_all(tags = "@crashing")]
fn product_at_the_start() {
    product();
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
