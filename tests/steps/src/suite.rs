//! The ready-made steps, and a few that make things go wrong.

use std::time::Duration;

use cwt::{Vars, step};
use cwt_steps::cli::Cli;
use cwt_steps::http::Http;

cwt::main!();

#[step("the variable {word} is {}")]
fn variable_is(vars: &mut Vars, name: &str, value: &str) {
    vars.set(name, value);
}

#[step("there is little time")]
fn little_time(cli: &mut Cli, http: &mut Http) {
    cli.set_timeout(Duration::from_millis(200));
    http.set_timeout(Duration::from_millis(200));
}

#[step("the suite blocks")]
fn blocks() {
    loop {
        std::thread::park();
    }
}

#[step("the suite aborts")]
fn aborts() {
    std::process::abort();
}
