//! `std::sync::mpsc`, compiled for one type of message: a box that can hold any.

#![allow(clippy::disallowed_methods, reason = "this is the one copy")]

use std::any::Any;
use std::marker::PhantomData;
use std::sync::mpsc;
pub use std::sync::mpsc::{RecvError, RecvTimeoutError};
use std::time::{Duration, Instant};

const MOMENT: Duration = Duration::from_micros(50);

type Message = Box<dyn Any + Send>;

/// As `mpsc::Sender`.
pub struct Sender<T>(mpsc::Sender<Message>, PhantomData<fn(T)>);

/// As `mpsc::Receiver`.
pub struct Receiver<T>(mpsc::Receiver<Message>, PhantomData<fn() -> T>);

/// As `mpsc::channel`.
pub fn channel<T: Send + 'static>() -> (Sender<T>, Receiver<T>) {
    let (sender, receiver) = untyped_channel();
    (Sender(sender, PhantomData), Receiver(receiver, PhantomData))
}

fn untyped_channel() -> (mpsc::Sender<Message>, mpsc::Receiver<Message>) {
    mpsc::channel()
}

impl<T: Send + 'static> Sender<T> {
    /// Sends a message, or drops it if the receiver has gone.
    pub fn send(&self, message: T) {
        let _ = self.0.send(Box::new(message));
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: 'static> Receiver<T> {
    /// Waits for a message, or until every sender has gone.
    pub fn recv(&self) -> Result<T, RecvError> {
        Ok(unboxed(self.0.recv()?))
    }

    /// Waits for a moment without sleeping, for a message that usually comes sooner than this thread could wake.
    pub fn recv_soon(&self) -> Option<T> {
        let start = Instant::now();
        while start.elapsed() < MOMENT {
            if let Ok(message) = self.recv_timeout(Duration::ZERO) {
                return Some(message);
            }
        }
        None
    }

    /// As [`recv`](Self::recv), for no longer than `timeout`.
    pub fn recv_timeout(&self, timeout: Duration) -> Result<T, RecvTimeoutError> {
        Ok(unboxed(self.0.recv_timeout(timeout)?))
    }
}

fn unboxed<T: 'static>(message: Message) -> T {
    let Ok(message) = message.downcast() else { unreachable!("both ends of a channel have one type") };
    *message
}
