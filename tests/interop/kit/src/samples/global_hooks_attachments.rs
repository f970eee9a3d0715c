use cwt::{Attachment, after_all, before_all, when};

#[before_all]
fn attach_before() {
    cwt::attach(Attachment::text("Attachment from BeforeAll hook", "text/plain"));
}

#[when("a step passes")]
fn passes() {}

#[after_all]
fn attach_after() {
    cwt::attach(Attachment::text("Attachment from AfterAll hook", "text/plain"));
}
