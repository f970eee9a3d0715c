//! Steps that do what a feature tells them to, and write to the file `journal` what has happened.

mod authoring;
mod process;
mod threads;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use cwt::{Attachment, Scenario, Step, after, after_all, before, before_all, fixture, given, step, then};

use crate::journal::note;

fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..12_000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("what this step waits for has not happened in a minute");
}

/// Does nothing at all.
#[step("a step that passes")]
fn passes() {}

#[given("an open door")]
fn open_door() {}

#[then("the door is open/locked")]
fn door() {}

#[step("a step that fails")]
fn fails() {
    deeper();
}

fn deeper() {
    assert_eq!(1 + 1, 3, "arithmetic has changed");
}

#[step("a step that skips")]
fn skips() {
    cwt::skip!("not today");
}

#[step("a step that is pending")]
fn is_pending() {
    cwt::pending!();
}

#[step("I note {}")]
fn notes(text: &str, step: &Step) {
    note(text);
    step.table().inspect(|table| note(&format!("{:?}", table.raw())));
    step.doc_string().inspect(|text| note(&format!("{:?}", text.text())));
}

#[step("I print {string}")]
fn prints(text: &str) {
    println!("out: {text}");
    eprintln!("err: {text}");
}

#[step("I attach things")]
fn attaches(scenario: &Scenario) {
    scenario.log("a line of log");
    scenario.attach(Attachment::bytes([1, 2, 3], "image/png").named("shot.png"));
    cwt::attach(Attachment::link("https://example.org/"));
}

/// Passes only if enough scenarios are here at once.
#[step("{int} scenarios meet at {word}")]
fn meet(count: usize, place: &str) {
    note(place);
    wait_until(|| std::fs::read_to_string("journal").unwrap().lines().filter(|line| *line == place).count() >= count);
}

#[step("I work as {word}")]
fn works(name: &str) {
    note(&format!("+{name}"));
    std::thread::sleep(Duration::from_millis(15));
    note(&format!("-{name}"));
}

#[step("I block {int} ms")]
fn blocks_for(millis: u64) {
    std::thread::sleep(Duration::from_millis(millis));
}

#[step("I wait for the file {word}")]
fn waits_for(name: &str) {
    note("waiting");
    wait_until(|| Path::new(name).exists());
}

#[step("the file {word} exists")]
fn exists(name: &str) {
    assert!(Path::new(name).exists());
}

#[derive(Default)]
struct Tries(u32);

#[step("a step that passes on try {int}")]
fn flaky(wanted: u32, own: &mut Tries, scenario: &Scenario) {
    static TRIES: Mutex<BTreeMap<u32, u32>> = Mutex::new(BTreeMap::new());
    own.0 += 1;
    assert_eq!(own.0, 1, "the state is not fresh");
    let tries = *TRIES.lock().unwrap().entry(scenario.line()).and_modify(|tries| *tries += 1).or_insert(1);
    assert!(tries >= wanted, "this is try {tries}");
}

#[step("a step that passes only twice")]
fn wears_out() {
    assert!(crate::journal::is_first_time("once") || crate::journal::is_first_time("twice"), "it has worn out");
}

#[step("a step that fails and then skips")]
fn fails_then_skips() {
    assert!(std::fs::create_dir("tried").is_err(), "the first try fails");
    cwt::skip!();
}

#[step("a step that blocks")]
fn blocks() {
    note(&format!("blocked {}", std::process::id()));
    loop {
        std::thread::park();
    }
}

#[step("an async step that never ends")]
async fn never_ends() {
    note("waiting");
    std::future::pending::<()>().await;
}

#[step("I start a program that never ends")]
fn starts_a_program() {
    note(&format!("started {}", std::process::Command::new("sleep").arg("600").spawn().unwrap().id()));
}

#[step("I give the process id")]
#[step("I note the process")]
fn notes_process() {
    note(&format!("process {}", std::process::id()));
}

#[step("the process exits with 0")]
fn exits() {
    std::process::exit(0);
}

#[step("the process aborts")]
fn aborts() {
    std::process::abort();
}

#[step("the stack overflows")]
fn overflows() {
    fn recurse(depth: u64) -> u64 {
        if std::hint::black_box(depth) == u64::MAX { 0 } else { recurse(depth + 1) + std::hint::black_box([1; 64])[0] }
    }
    recurse(0);
}

#[step("another thread panics")]
fn other_thread() {
    assert!(std::thread::spawn(|| panic!("heard from afar")).join().is_err());
}

#[step("a check fails on a thread that nobody listens to")]
fn stray_check() {
    let _ = std::thread::spawn(|| cwt::check!(1 > 2)).join();
}

#[step("a step that blocks with the output locked")]
fn blocks_locked() {
    let _locks = (std::io::stdout().lock(), std::io::stderr().lock());
    blocks();
}

#[step("tokio is missed")]
fn misses_tokio() {
    panic!("there is no reactor running, must be called from the context of a Tokio 1.x runtime");
}

#[derive(Default)]
struct Resource {
    is_explosive: bool,
}

impl Drop for Resource {
    fn drop(&mut self) {
        note("dropped");
        assert!(!self.is_explosive, "the drop has failed");
    }
}

#[step(regex = r"^the range ((\d+)-(\d+))$")]
fn range(_: &str) {}

#[step(regex = "^a resource( that explodes)?$")]
fn resource(resource: &mut Resource, explodes: Option<&str>) {
    resource.is_explosive = explodes.is_some();
}

struct Server;

impl Drop for Server {
    fn drop(&mut self) {
        note("server down");
        assert!(!Path::new("stuck").exists(), "the server will not stop");
    }
}

#[fixture(scope = run)]
fn server() -> Server {
    note("server up");
    // Long enough for a second thread to come for it too.
    std::thread::sleep(Duration::from_millis(30));
    Server
}

#[step("a server")]
fn uses_server(_: &Server) {}

#[before(tags = "@hooked")]
fn set_up(scenario: &Scenario) {
    note("before");
    if scenario.has_tag("unwanted") {
        cwt::ignore!();
    }
}

#[after(tags = "@hooked")]
fn clean_up(scenario: &Scenario) {
    if scenario.has_tag("leisurely") {
        std::thread::sleep(Duration::from_millis(2500));
    }
    note(&format!("after {}", scenario.status()));
    assert!(!scenario.has_tag("messy"), "the after-hook has failed");
}

#[before_all(tags = "@global")]
fn begin() {
    note("before all");
    cwt::log("beginning");
    match std::env::var("BEFORE_ALL").as_deref() {
        Ok("fails") => panic!("there is no database"),
        Ok("skips") => cwt::skip!(),
        Ok("waits") => waits_for("go"),
        Ok("skips the second time") if std::fs::create_dir("begun").is_err() => cwt::skip!(),
        Ok("exits") => std::process::exit(0),
        _ => {}
    }
}

#[after_all(tags = "@global")]
fn end() {
    note("after all");
    assert!(!Path::new("untidy").exists(), "the run has left a mess");
}
