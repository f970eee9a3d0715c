//! What a comparison tells its scenario under `--update`.

use std::cell::RefCell;
use std::panic::Location;

use super::Step;
use super::comparison::{Comparison, Place};
use crate::edit::Value;
use crate::exec::Notes;
use crate::outcome::{Cause, Detail};

thread_local! {
    /// The step whose function is running on this thread, if its arguments may be updated.
    static UPDATABLE: RefCell<Option<Step>> = const { RefCell::new(None) };
}

/// While this lives, a failed comparison of the step's own table or doc string on this thread does not panic.
///
/// Any other comparison still does. The table of an earlier step, say, may have been that step's input as well.
pub(crate) struct Updatable(Option<Step>);

impl Updatable {
    pub fn begin(step: &Step) -> Self {
        Self(UPDATABLE.replace(Some(step.clone())))
    }
}

impl Drop for Updatable {
    fn drop(&mut self) {
        UPDATABLE.set(self.0.take());
    }
}

/// Takes the result of comparing an argument that may be updated.
pub(super) struct Recorder {
    notes: std::sync::Arc<Notes>,
    line: u32,
}

impl Recorder {
    /// `None` means that the argument at this place may not be updated.
    pub fn of(place: Option<Place<'_>>) -> Option<Self> {
        let is_own = |step: &Step| {
            step.table().is_some_and(|table| table.place() == place)
                || step.doc_string().is_some_and(|doc_string| doc_string.place() == place)
        };
        UPDATABLE.try_with(|step| step.borrow().as_ref().is_some_and(is_own)).ok().filter(|is_own| *is_own)?;
        Some(Self { notes: Notes::current()?, line: place?.1 })
    }

    pub fn matched(self) {
        self.notes.compare(Comparison { line: self.line, wanted: None });
    }

    /// Fails the step without stopping it.
    #[track_caller]
    pub fn differed(self, wanted: Value, message: String) {
        self.notes.compare(Comparison { line: self.line, wanted: Some(wanted) });
        let place = Some(Location::caller().to_string());
        self.notes.fail(Detail { place, ..Detail::new(Cause::Comparison, message) });
    }
}
