//! The test binary that these tests drive.

mod logs;
mod subscribers;
mod tasks;

cwt::main!();

#[cwt::step("it fails")]
fn fails() {
    panic!("as it is told to");
}

#[cwt::step("it waits for ever")]
async fn waits_for_ever() {
    std::future::pending::<()>().await;
}
