//! Gives a thread-local another value for a while.

use std::cell::RefCell;
use std::thread::LocalKey;

/// Puts the earlier value back when it is dropped. Scenarios nest when a step runs a crosscheck.
#[must_use]
pub struct Swap<T: 'static> {
    key: &'static LocalKey<RefCell<T>>,
    earlier: T,
}

impl<T> Swap<T> {
    pub fn new(key: &'static LocalKey<RefCell<T>>, value: T) -> Self {
        Self { key, earlier: key.replace(value) }
    }
}

impl<T> Drop for Swap<T> {
    fn drop(&mut self) {
        self.key.with_borrow_mut(|value| std::mem::swap(value, &mut self.earlier));
    }
}
