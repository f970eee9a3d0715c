//! Notices when this thread sleeps, in an async function or in `waiting`, so that another scenario can have its core.

use std::cell::{Cell, OnceCell};
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Condvar, Mutex};
use std::task::{Context, Wake, Waker};
use std::time::Duration;

use cwt_core::lock;

thread_local! {
    static LISTENER: OnceCell<Listener> = const { OnceCell::new() };
    /// How many [`Sleep`]s live, since `waiting` may nest.
    static SLEEPS: Cell<usize> = const { Cell::new(0) };
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Activity {
    Asleep,
    Awake,
}

pub struct Listener {
    /// A sleep that is over within this time is not reported.
    pub shortest: Duration,
    pub tell: Box<dyn Fn(Activity)>,
}

/// From now on, the listener hears of this thread's sleeps.
pub fn listen(listener: Listener) {
    LISTENER.with(|cell| _ = cell.set(listener));
}

fn shortest_told() -> Option<Duration> {
    LISTENER.with(|cell| cell.get().map(|listener| listener.shortest))
}

/// The thread counts as asleep while this lives.
pub struct Sleep(());

impl Sleep {
    pub fn begin() -> Self {
        if SLEEPS.replace(SLEEPS.get() + 1) == 0 {
            tell(Activity::Asleep);
        }
        Self(())
    }
}

impl Drop for Sleep {
    fn drop(&mut self) {
        if SLEEPS.replace(SLEEPS.get() - 1) == 1 {
            tell(Activity::Awake);
        }
    }
}

fn tell(activity: Activity) {
    LISTENER.with(|cell| cell.get().map(|listener| (listener.tell)(activity)));
}

/// Blocks the thread for a time.
pub fn pause(time: Duration) {
    let _sleep = shortest_told().is_some_and(|shortest| time > shortest).then(Sleep::begin);
    std::thread::sleep(time);
}

/// Wraps the outermost future of a `block_on`, whose waker stays the same.
///
/// A pending future is not always asleep. One that yields has woken itself already, and is polled again at once.
pub fn noticed(mut future: Pin<&mut dyn Future<Output = ()>>) -> impl Future<Output = ()> {
    let shortest = shortest_told();
    let mut alarm = None::<(Arc<RecordingWaker>, Waker)>;
    let mut sleep = None;
    poll_fn(move |context| {
        let Some(shortest) = shortest else { return future.as_mut().poll(context) };
        drop(sleep.take());
        if let Some((alarm, _)) = &alarm {
            *lock(&alarm.has_rung) = false;
        }
        let (alarm, waker) = alarm.get_or_insert_with(|| {
            let executor = context.waker().clone();
            let has_rung = Mutex::new(false);
            let ringing = Condvar::new();
            let alarm = Arc::new(RecordingWaker { executor, has_rung, ringing });
            (Arc::clone(&alarm), Waker::from(alarm))
        });
        let progress = future.as_mut().poll(&mut Context::from_waker(waker));
        if progress.is_pending() && !alarm.rings_within(shortest) {
            sleep = Some(Sleep::begin());
        }
        progress
    })
}

/// A waker that passes each wake on to the executor, and remembers it.
struct RecordingWaker {
    executor: Waker,
    has_rung: Mutex<bool>,
    ringing: Condvar,
}

impl RecordingWaker {
    fn rings_within(&self, time: Duration) -> bool {
        let has_rung = lock(&self.has_rung);
        if *has_rung || time.is_zero() {
            return *has_rung;
        }
        self.ringing.wait_timeout_while(has_rung, time, |has_rung| !*has_rung).is_ok_and(|(has_rung, _)| *has_rung)
    }
}

impl Wake for RecordingWaker {
    fn wake(self: Arc<Self>) {
        *lock(&self.has_rung) = true;
        self.ringing.notify_one();
        self.executor.wake_by_ref();
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::sync::mpsc;
    use std::task::Poll;

    use cwt_core::exec::Executor;

    use super::*;
    use crate::executor::ProcessExecutor;

    /// What is reported for a future that is pending three times. `wake` gets its waker each time.
    fn told(shortest: Duration, wake: fn(&Waker)) -> Vec<Activity> {
        let (sender, told) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            let last_waker = Arc::new(Mutex::new(Waker::noop().clone()));
            let sleeper = Arc::clone(&last_waker);
            let tell = move |activity| {
                sender.send(activity).unwrap();
                if activity == Activity::Asleep {
                    lock(&sleeper).wake_by_ref();
                }
            };
            listen(Listener { shortest, tell: Box::new(tell) });
            let mut polls = 0..3;
            ProcessExecutor.block_on(pin!(poll_fn(|context| {
                if polls.next().is_none() {
                    return Poll::Ready(());
                }
                lock(&last_waker).clone_from(context.waker());
                wake(context.waker());
                Poll::Pending
            })));
        });
        thread.join().unwrap();
        told.try_iter().collect()
    }

    #[test]
    fn each_sleep_is_told_with_its_end() {
        assert_eq!(told(Duration::ZERO, |_| {}), [Activity::Asleep, Activity::Awake].repeat(3));
    }

    #[test]
    fn a_yield_is_no_sleep() {
        assert_eq!(told(Duration::ZERO, Waker::wake_by_ref), []);
    }

    #[test]
    fn a_short_sleep_is_not_told() {
        let wake_from_afar = |waker: &Waker| {
            let waker = waker.clone();
            std::thread::spawn(|| waker.wake());
        };
        assert_eq!(told(Duration::from_secs(600), wake_from_afar), []);
    }
}
