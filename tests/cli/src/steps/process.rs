//! Steps that act on their process.

use std::path::Path;
use std::time::Duration;

use cwt::{Attachment, Definitions, Runner, step};

use crate::journal::{is_first_time, note};

#[expect(unsafe_code, reason = "exit handlers and printf are the C library's")]
mod c {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        pub safe fn atexit(handler: extern "C" fn()) -> c_int;
        pub safe fn _exit(status: c_int) -> !;
        fn puts(text: *const c_char) -> c_int;
    }

    pub fn say_hello() {
        // SAFETY: the text ends in a zero.
        unsafe { puts(c"hello from C".as_ptr()) };
    }
}

#[step("a leak checker that fails the process as it exits")]
fn leak_checker() {
    extern "C" fn complain() {
        eprintln!("8 bytes are lost");
        c::_exit(23);
    }
    c::atexit(complain);
}

#[step("C prints")]
fn c_prints() {
    c::say_hello();
}

#[step("a step that blocks the first time")]
fn blocks_once() {
    if is_first_time("blocked") {
        super::blocks();
    }
}

#[step("I nap for {int} ms")]
fn nap(millis: u64) {
    std::thread::sleep(Duration::from_millis(millis));
    note("awake");
}

#[step("cwt works for {int} ms")]
fn work_off_the_clock(millis: u64) {
    cwt_core::overhead::off_the_clock(|| std::thread::sleep(Duration::from_millis(millis)));
}

#[step("I log {int} kB")]
fn log(size: usize) {
    cwt::log(format!("{}\n", "x".repeat(99)).repeat(10 * size));
}

#[step("I attach {int} kB")]
fn attach(size: usize) {
    cwt::attach(Attachment::bytes(vec![7; 1000 * size], "application/octet-stream"));
}

#[step("I create the file {word}")]
fn create(name: &str) {
    std::fs::write(name, "").unwrap();
}

#[step("I use {int} MB of stack")]
fn use_stack(size: usize) {
    if size > 0 {
        let block = [0_u8; 1 << 20];
        use_stack(size - 1);
        std::hint::black_box(&block);
    }
}

#[step("I go into the folder {word}")]
fn change_folder(name: &str) {
    std::env::set_current_dir(name).unwrap();
}

#[step("the journal is in the current folder")]
fn is_at_home() {
    assert!(Path::new("features").is_dir());
}

#[step("I start a helper that never ends")]
#[expect(clippy::zombie_processes, reason = "the runner is to end it")]
fn start_helper() {
    std::process::Command::new(std::env::current_exe().unwrap()).env("PROBE", "helper").spawn().unwrap();
    super::wait_until(|| Path::new("helper.lock").exists());
}

#[step("a run of {word} inside this step ends with {int}")]
fn nested(path: &str, code: u8) {
    let runner = Runner::new().definitions(Definitions::in_module("probe::steps"));
    assert_eq!(runner.args([path, "-q"]).run().code(), code);
}
