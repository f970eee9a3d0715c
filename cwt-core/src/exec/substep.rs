//! The named parts of a step.

use std::cell::RefCell;

use super::Notes;
use crate::attachment::{Attachment, LOG};

thread_local! {
    /// Those that have begun on this thread and not ended, the outermost first.
    static OPEN: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// While this lives, a failure on this thread names the substep.
pub struct Substep(());

impl Substep {
    /// Also adds a line to the reports, if a step or hook is running on this thread.
    pub fn begin(name: &str) -> Self {
        let path = OPEN.with_borrow_mut(|open| {
            open.push(name.to_owned());
            open.join(" > ")
        });
        if let Some(notes) = Notes::current() {
            notes.attach(Attachment::text(format!("substep: {path}"), LOG));
            notes.add(|pending| pending.last_substep = Some(path));
        }
        Self(())
    }
}

impl Drop for Substep {
    fn drop(&mut self) {
        OPEN.with_borrow_mut(Vec::pop);
    }
}

/// The last line for the message of a failure that happens now. It is empty outside any substep.
pub(super) fn whereabouts() -> String {
    let path = OPEN.try_with(|open| open.borrow().join(" > ")).unwrap_or_default();
    if path.is_empty() { path } else { format!("\nin the substep: {path}") }
}
