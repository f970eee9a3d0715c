//! The trials that give a step other values.

use std::collections::HashSet;

use cwt_core::plan::{PlannedStep, Resolution};

use super::part::{Part, Slot, captures};
use super::suite::{PassedSuite, Use};
use super::trial::{Content, Mutation, Trial};
use super::values::{self, Origin};
use super::vocabulary::{Vocabulary, alternatives};

/// In how many steps every change is tried. Each other step gets one.
const THOROUGH_USES: usize = 2;
/// How many values of earlier steps are tried.
const MOST_NEARBY: usize = 4;

#[derive(Clone, Copy)]
pub struct Changes<'a> {
    pub suite: &'a PassedSuite,
    pub vocabulary: &'a Vocabulary,
}

/// The trial in which a step says this, and nothing else has changed.
pub fn in_place(it: Use, content: Content) -> Trial {
    Trial { scenario: it.scenario, mutation: Some(Mutation { position: it.step, content, left_out: None }) }
}

impl<'a> Changes<'a> {
    /// The trials of a part, the likeliest proof first. They are made as they are asked for.
    pub fn trials(self, part: &'a Part, uses: &'a [Use], origin: Origin) -> impl Iterator<Item = (Use, Trial)> {
        let mut seen = HashSet::new();
        let distinct = uses.iter().filter(move |it| seen.insert(Content::of(&self.suite.step(**it).step)));
        distinct.enumerate().flat_map(move |(number, &it)| {
            let is_thorough = number < THOROUGH_USES;
            let slots =
                part.slots(&self.suite.step(it).step).into_iter().take(if is_thorough { usize::MAX } else { 1 });
            let contents = slots.enumerate().flat_map(move |(number, slot)| {
                self.of_slot(it, slot, origin).take(if is_thorough && number == 0 { usize::MAX } else { 1 })
            });
            contents.map(move |content| (it, in_place(it, content)))
        })
    }

    /// The step with the first change to the part's first value.
    pub fn first(self, it: Use, part: &Part, origin: Origin) -> Option<Content> {
        self.of_slot(it, part.slots(&self.suite.step(it).step).into_iter().next()?, origin).next()
    }

    /// The step with each other value in this slot, as far as its definition would get that.
    fn of_slot(self, it: Use, slot: Slot, origin: Origin) -> impl Iterator<Item = Content> + use<'a> {
        let planned = self.suite.step(it);
        let known = self.vocabulary.known(self.suite, it, &slot);
        values::changes(slot.value(planned), origin, known, self.nearby(it)).filter_map(move |value| {
            let content = slot.replaced(planned, &value)?;
            let Slot::Capture(position) = slot else { return Some(content) };
            // What the scenario says in another step is true, so it would be no witness.
            let is_said =
                self.suite.steps_of(it.scenario).any(|other| self.suite.step(other).step.text() == content.text);
            (!is_said && self.changes_only(planned, &content.text, position)).then_some(content)
        })
    }

    /// Whether it is a capture such as `(total)`, which can only ever have one value.
    pub fn is_constant(self, part: &Part, uses: &[Use]) -> bool {
        let Part::Capture(position) = part else { return false };
        let has_no_change = |origin| self.trials(part, uses, origin).next().is_none();
        has_no_change(Origin::Real)
            && has_no_change(Origin::MadeUp)
            && alternatives(self.suite, uses[0], *position).len() == 1
    }

    /// The values of the scenario's earlier steps, the nearest first.
    fn nearby(self, it: Use) -> impl Iterator<Item = String> + use<'a> {
        let values = move |step| {
            let planned = self.suite.step(Use { step, ..it });
            let captured = captures(planned).iter().filter_map(|capture| capture.value(planned.step.text()));
            let cells = planned.step.table().into_iter().flat_map(|table| table.data_rows()).flatten();
            captured.map(String::from).chain(cells.cloned())
        };
        let mut seen = HashSet::new();
        (0..it.step).rev().flat_map(values).filter(move |value| seen.insert(value.clone())).take(MOST_NEARBY)
    }

    /// Whether the same definition answers the new text, and gets another value for this capture and for no other.
    fn changes_only(self, planned: &PlannedStep, text: &str, position: usize) -> bool {
        let Resolution::Defined(found) = self.suite.resolver.resolve(text, planned.keyword) else { return false };
        let pairs = captures(planned).iter().zip(found.captures.iter()).enumerate();
        let changed = pairs.filter(|(_, (old, new))| old.value(planned.step.text()) != new.value(text));
        found.definition == planned.resolution.matches()[0].definition && changed.map(|(it, _)| it).eq([position])
    }
}
