//! The steps of `features/hostile.feature`, which hand markup and control characters to every report.

use std::sync::atomic::{AtomicBool, Ordering};

use cwt::{Attachment, DocString, Scenario, Step, after_all, before, given, then};

/// The tests look for this text in each report.
const HOSTILE: &str =
    "</script><img src=x onerror=\"window.pwned=1\"> ]]> '&amp; \x1b[31mred\x1b[0m \0\x08\u{ffff} end";

/// A transparent picture of one pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89\
    \0\0\0\nIDATx\x9cc\0\x01\0\0\x05\0\x01\r\n-\xb4\0\0\0\0IEND\xaeB`\x82";

#[before(tags = "@hooked", name = "</script><b>\"hook\"")]
fn log_before() {
    cwt::log(HOSTILE);
}

#[given(regex = "(?s)^the text (.*)")]
fn any_text(_text: &str, _step: &Step) {}

#[given("a step prints")]
fn print() {
    println!("{HOSTILE}");
}

#[given("this is attached as {string}:")]
fn attach_text(scenario: &Scenario, media_type: &str, text: DocString) {
    scenario.attach(Attachment::text(text.text(), media_type).named(HOSTILE));
}

#[given("a picture is attached")]
fn attach_picture(scenario: &Scenario) {
    scenario.attach(Attachment::bytes(PNG, "image/png"));
}

#[given("a link to {string} is attached")]
fn attach_link(scenario: &Scenario, url: &str) {
    scenario.attach(Attachment::link(url));
}

#[then("a step fails")]
fn fail() {
    panic!("{HOSTILE}");
}

#[then("a step fails the first time")]
fn fail_once() {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    assert!(HAS_RUN.swap(true, Ordering::Relaxed), "not yet");
}

#[then("a step is pending")]
fn pending() {
    cwt::pending!("{HOSTILE}");
}

#[then("a step skips")]
fn skip() {
    cwt::skip!("{HOSTILE}");
}

#[after_all]
fn log_after_all() {
    cwt::log(HOSTILE);
}
