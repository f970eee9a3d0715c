//! The test binary that these tests drive.

mod logs;
mod sleeping;
mod subscribers;
mod tasks;

fn main() -> cwt::Outcome {
    if std::env::var_os("INSIDE_A_RUNTIME").is_none() {
        return cwt::Runner::new().run();
    }
    // This is what `#[tokio::main]` does.
    tokio::runtime::Runtime::new().unwrap().block_on(async { cwt::Runner::new().run() })
}

#[cwt::before_all(tags = "@prepared")]
#[cwt::after_all(tags = "@prepared")]
async fn yields() {
    tokio::task::yield_now().await;
}

#[cwt::step(regex = "^a task panics, and (nobody|the step) looks$")]
async fn task_panics(who: &str) {
    let result = tokio::spawn(async { panic!("the request is wrong") }).await;
    if who == "the step" {
        result.unwrap();
    }
}

#[cwt::step("it fails")]
fn fails() {
    panic!("as it is told to");
}

#[cwt::step("it waits for ever")]
async fn waits_for_ever() {
    std::future::pending::<()>().await;
}
