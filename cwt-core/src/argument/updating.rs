//! What a comparison tells its scenario under `--update`.

use std::cell::RefCell;
use std::panic::Location;

use super::comparison::{Comparison, Place, Wanted};
use super::{CapturePlace, Step};
use crate::exec::Notes;
use crate::outcome::{Cause, Detail};

thread_local! {
    /// The step whose function is running on this thread, if its arguments may be updated.
    static UPDATABLE: RefCell<Option<Step>> = const { RefCell::new(None) };
}

/// While this lives, a failed comparison of the step's own table, doc string or capture on this thread does not panic.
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
    capture: Option<usize>,
}

impl Recorder {
    /// `None` means that the argument at this place may not be updated.
    pub fn of(place: Option<Place<'_>>) -> Option<Self> {
        Self::if_own(place?.1, None, &|step| {
            step.table().is_some_and(|table| table.place() == place)
                || step.doc_string().is_some_and(|doc_string| doc_string.place() == place)
        })
    }

    pub fn of_capture(place: &CapturePlace) -> Option<Self> {
        Self::if_own(place.line, Some(place.position), &|step| step.line == place.line)
    }

    fn if_own(line: u32, capture: Option<usize>, is_own: &dyn Fn(&Step) -> bool) -> Option<Self> {
        UPDATABLE.try_with(|step| step.borrow().as_ref().is_some_and(is_own)).ok().filter(|is_own| *is_own)?;
        Some(Self { notes: Notes::current()?, line, capture })
    }

    pub fn matched(self) {
        self.notes.compare(Comparison { line: self.line, capture: self.capture, wanted: Wanted::Same });
    }

    /// Fails the step without stopping it.
    #[track_caller]
    pub fn differed(self, wanted: Wanted, message: String) {
        self.notes.compare(Comparison { line: self.line, capture: self.capture, wanted });
        let place = Some(Location::caller().to_string());
        self.notes.fail(Detail { place, ..Detail::new(Cause::Comparison, message) });
    }
}
