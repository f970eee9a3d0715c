use cwt::{Attachment, DocString, when};

#[when("the string {string} is attached as {string}")]
fn attach_text(text: &str, media_type: &str) {
    cwt::attach(Attachment::text(text, media_type));
}

#[when("the string {string} is logged")]
fn log(text: &str) {
    cwt::log(text);
}

#[when("text with ANSI escapes is logged")]
fn log_colours() {
    let letters = "rainbow".chars().zip([31, 91, 33, 32, 34, 95, 35]);
    let rainbow: String = letters.map(|(letter, colour)| format!("\x1b[{colour}m{letter}\x1b[0m")).collect();
    cwt::log(format!("This displays a {rainbow}"));
}

#[when("the following string is attached as {string}:")]
fn attach_doc_string(media_type: &str, doc: DocString) {
    attach_text(doc.text(), media_type);
}

#[when("an array with {int} bytes is attached as {string}")]
fn attach_bytes(count: u8, media_type: &str) {
    cwt::attach(Attachment::bytes(Vec::from_iter(0..count), media_type));
}

#[when("a PDF document is attached and renamed")]
fn attach_renamed() {
    cwt::attach(super::file("document.pdf", "application/pdf").named("renamed.pdf"));
}

#[when("a link to {string} is attached")]
fn attach_link(url: &str) {
    cwt::attach(Attachment::link(url));
}

#[when("the string {string} is attached as {string} before a failure")]
fn attach_and_fail(text: &str, media_type: &str) {
    attach_text(text, media_type);
    panic!("whoops");
}
