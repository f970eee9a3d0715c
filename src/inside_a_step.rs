//! What code can say to the step or hook that is running, with no `&Scenario` at hand.

use cwt_core::attachment::{Attachment, LOG};
use cwt_core::exec::{Notes, Substep};

/// Attaches something to the step or hook that is running on this thread.
///
/// # Panics
/// If there is none. From another thread, use [`Scenario::attach`](crate::Scenario::attach).
#[track_caller]
pub fn attach(attachment: Attachment) {
    Notes::current().expect("no step or hook is running on this thread").attach(attachment);
}

/// Adds a line of text under the step or hook that is running on this thread.
///
/// # Panics
/// As [`attach`].
#[track_caller]
pub fn log(text: impl Into<String>) {
    attach(Attachment::text(text, LOG));
}

/// Does a named part of a step. The reports list it under the step, and a failure inside it names it. Substeps may nest.
///
/// ```
/// #[cwt::given("a customer who has paid")]
/// fn has_paid() {
///     let account = cwt::substep("sign up", || 7);
///     cwt::substep("pay", || assert_eq!(account, 7));
/// }
/// # cwt::crosscheck_eval!(in self, "Given a customer who has paid");
/// ```
pub fn substep<T>(name: impl AsRef<str>, work: impl FnOnce() -> T) -> T {
    let _substep = Substep::begin(name.as_ref());
    work()
}

/// Does work that blocks and needs no core, such as a sleep or a call to a slow service. Meanwhile another scenario may
/// start, as it may while an async step awaits.
///
/// ```
/// #[cwt::when("{int} ms go by")]
/// fn time_goes_by(millis: u64) {
///     cwt::waiting(|| std::thread::sleep(std::time::Duration::from_millis(millis)));
/// }
/// # cwt::crosscheck_eval!(in self, "When 1 ms go by");
/// ```
pub fn waiting<T>(work: impl FnOnce() -> T) -> T {
    let _sleep = crate::executor::sleep::Sleep::begin();
    work()
}

/// Awaits a future in a closure, or in a step, hook or fixture that is not async. A time limit cuts it short, as it would
/// an async step.
///
/// ```
/// #[cwt::when("the answer arrives")]
/// fn arrives() {
///     let answer = cwt::substep("ask", || cwt::block_on(async { 42 }));
///     assert_eq!(answer, 42);
/// }
/// # cwt::crosscheck_eval!(in self, "When the answer arrives");
/// ```
///
/// # Panics
/// If no step, hook or fixture is running on this thread. Inside an async function, use `.await`.
#[track_caller]
pub fn block_on<T>(future: impl IntoFuture<Output = T>) -> T {
    cwt_core::exec::block_on(std::pin::pin!(future.into_future()))
}

/// Has `cancel` called if the running scenario is cut short, by its time limit or by a signal.
///
/// A step that blocks cannot be stopped from outside. So give this what would unblock it, such as killing the program that
/// it waits for. `cancel` is called on another thread, and must return at once. Outside a scenario it is never called.
pub fn on_cancel(cancel: impl FnOnce() + Send + 'static) {
    if let Some(notes) = Notes::current() {
        notes.interrupt.on_raise(Box::new(cancel));
    }
}
