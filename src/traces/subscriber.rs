//! cwt's own subscriber, and how it gives way to the program's.
//!
//! A process can set its global subscriber only once. So cwt waits until the first scenario, and the `#[before_all]`
//! hooks have their turn first. Meanwhile its subscriber serves only the thread of those hooks.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Once};

use cwt_core::outcome::Outcome;
use tracing::dispatcher::{self, DefaultGuard};
use tracing::level_filters::LevelFilter;
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Subscriber};
use tracing_log::{AsLog, LogTracer};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::{EnvFilter, Layer};

use super::{tracing_layer, work};
use crate::swap::Swap;

const SUBSCRIBER_ADVICE: &str = "Once scenarios run, the global `tracing` subscriber is set and cannot be replaced.\n\
    Install yours in a `#[before_all]` hook, and add `cwt::tracing_layer()` to it to see events under their scenario.";
const LOGGER_ADVICE: &str = "Once scenarios run, the global logger is set: cwt shows `log` records under their scenario.\n\
    Remove your logger, or install it in a `#[before_all]` hook.";

/// A crosscheck is one `#[test]` among others, and leaves the global subscriber to them. Only a `Runner` wants it.
static IS_WANTED: AtomicBool = AtomicBool::new(false);

static OWN: LazyLock<Dispatch> = LazyLock::new(|| {
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::DEBUG.into()).from_env_lossy();
    // Whatever `RUST_LOG` leaves out, a task needs its step's span to find its scenario.
    let filter = filter.add_directive(format!("{}=error", work::TARGET).parse().expect("the directive is valid"));
    tracing_subscriber::registry().with(filter).with(tracing_layer()).with(RivalWatch).into()
});

thread_local! {
    /// Keeps cwt's subscriber as this thread's while the `#[before_all]` hooks run.
    static LOAN: RefCell<Option<DefaultGuard>> = const { RefCell::new(None) };
    /// Whether this thread has made a subscriber while cwt's was the global one.
    static HAS_RIVAL: Cell<bool> = const { Cell::new(false) };
}

/// Asks for cwt's subscriber to be installed before the first scenario.
pub fn want_subscriber() {
    IS_WANTED.store(true, Ordering::SeqCst);
}

/// Has cwt's subscriber serve this thread, until the result is dropped or the thread makes another subscriber.
pub fn lend_subscriber() -> Swap<Option<DefaultGuard>> {
    let is_needed = IS_WANTED.load(Ordering::SeqCst) && dispatcher::get_default(Dispatch::is::<NoSubscriber>);
    Swap::new(&LOAN, is_needed.then(|| dispatcher::set_default(&OWN)))
}

/// Makes cwt's subscriber the global one, unless the program has set its own.
pub fn install() {
    static TRIED: Once = Once::new();
    if !IS_WANTED.load(Ordering::SeqCst) {
        return;
    }
    TRIED.call_once(|| {
        if dispatcher::set_global_default(OWN.clone()).is_ok() {
            // A line that has run on a thread with no subscriber is remembered as unwanted.
            tracing::callsite::rebuild_interest_cache();
            HAS_RIVAL.set(false);
            // This fails only if the program has a logger of its own, which then keeps its records.
            let _ = LogTracer::init_with_filter(LevelFilter::current().as_log());
        }
    });
}

fn is_own_in_charge() -> bool {
    dispatcher::get_default(Dispatch::is::<RivalWatch>)
}

/// Notices that the program makes a subscriber. That is the only sign of a `try_init` whose error is thrown away.
struct RivalWatch;

impl<S: Subscriber> Layer<S> for RivalWatch {
    /// `tracing` asks every subscriber this when a new one is made, on the thread that makes it.
    fn max_level_hint(&self) -> Option<LevelFilter> {
        if is_own_in_charge() && LOAN.take().is_none() {
            HAS_RIVAL.set(true);
        }
        None
    }
}

/// Whether, since the last call, this thread has made a subscriber that has not taken over.
pub fn take_refusal() -> bool {
    HAS_RIVAL.take() && is_own_in_charge()
}

/// The advice for the first hook whose subscriber is refused, unless the hook's panic has it already.
pub fn advice_once(outcome: &Outcome) -> Option<&'static str> {
    static IS_GIVEN: AtomicBool = AtomicBool::new(false);
    let is_in_panic = outcome.details.iter().any(|detail| is_second_subscriber(&detail.message));
    (!IS_GIVEN.swap(true, Ordering::SeqCst) && !is_in_panic).then_some(SUBSCRIBER_ADVICE)
}

/// Advice for a panic that comes from installing a second subscriber or logger.
pub fn advice(panic_message: &str) -> Option<&'static str> {
    if is_second_subscriber(panic_message) {
        Some(SUBSCRIBER_ADVICE)
    } else {
        panic_message.contains("SetLoggerError").then_some(LOGGER_ADVICE)
    }
}

/// A panic has no kind, so only `tracing`'s words tell.
fn is_second_subscriber(panic_message: &str) -> bool {
    panic_message.contains("global default trace dispatcher has already been set")
}
