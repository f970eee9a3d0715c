//! Hooks that install a subscriber or a logger of their own.

use cwt::{before, before_all};
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

fn subscriber() -> impl tracing::Subscriber {
    let file = std::fs::File::options().create(true).append(true).open("own.log").unwrap();
    tracing_subscriber::registry().with(fmt::layer().with_writer(file)).with(cwt::tracing_layer())
}

#[before_all(tags = "@early")]
fn install_early() {
    subscriber().init();
    tracing::info!("installed");
}

#[before(tags = "@late")]
fn install_late() {
    subscriber().init();
}

#[before(tags = "@late-and-quiet")]
fn try_to_install_late() {
    let _ = subscriber().try_init();
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        std::fs::write("own.log", record.args().to_string()).unwrap();
    }

    fn flush(&self) {}
}

#[before_all(tags = "@early-logger")]
#[before(tags = "@late-logger")]
fn install_logger() {
    log::set_logger(&Logger).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
}
