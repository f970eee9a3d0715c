//! The trials that give a step other values.

use std::collections::HashSet;

use cwt_core::argument::step_at;
use cwt_core::plan::{PlannedStep, Resolution};

use super::part::{Part, Slot, captures};
use super::suite::{PassedSuite, Use};
use super::trial::{Content, Mutation, Trial};
use super::values::{self, Origin};
use super::vocabulary::{Vocabulary, alternatives};

/// In how many steps every change is tried. Each other step gets one.
const THOROUGH_USES: usize = 2;
/// How many values of the scenario's other steps are tried.
const MOST_NEARBY: usize = 8;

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
            let Slot::Capture(position) = slot else { return slot.replaced(planned, &value) };
            let step = self.with_capture(planned, position, &value)?.step;
            // What the scenario says in another step is true, so it would be no witness.
            let is_said =
                self.suite.steps_of(it.scenario).any(|other| self.suite.step(other).step.text() == step.text());
            (!is_said).then(|| Content::of(&step))
        })
    }

    /// If the part is a number: for each other number of the step, the trial with that one changed, and the trials in which
    /// this one has changed too.
    pub fn pairs(self, it: Use, part: &Part) -> Vec<(Trial, Vec<Trial>)> {
        let planned = self.suite.step(it);
        let number = |position| Some(Slot::Capture(position).value(planned)).filter(|value| values::is_number(value));
        let changes =
            |value, known: Option<String>| values::changes(value, Origin::Real, known.into_iter(), std::iter::empty());
        let trial = |changed: &PlannedStep| in_place(it, Content::of(&changed.step));
        let &Part::Capture(own) = part else { return Vec::new() };
        let pair = |other| {
            let (own_value, other_value) = number(own).zip(number(other)).filter(|_| other != own)?;
            let first =
                changes(other_value.clone(), None).find_map(|value| self.with_capture(planned, other, &value))?;
            let both = changes(own_value, Some(other_value)).filter_map(|value| self.with_capture(&first, own, &value));
            Some((trial(&first), both.map(|both| trial(&both)).collect()))
        };
        (0..captures(planned).iter().count()).filter_map(pair).collect()
    }

    /// Whether it is a capture such as `(total)`, which can only ever have one value.
    pub fn is_constant(self, part: &Part, uses: &[Use]) -> bool {
        let Part::Capture(position) = part else { return false };
        let has_no_change = |origin| self.trials(part, uses, origin).next().is_none();
        Origin::ALL.into_iter().all(has_no_change) && alternatives(self.suite, uses[0], *position).len() == 1
    }

    /// The values of the scenario's other steps, those that act first, and then the suite's commonest.
    fn nearby(self, it: Use) -> impl Iterator<Item = String> + use<'a> {
        let values = move |other| {
            let planned = self.suite.step(other);
            let captured = captures(planned).iter().filter_map(|capture| capture.value(planned.step.text()));
            let cells = planned.step.table().into_iter().flat_map(|table| table.data_rows()).flatten();
            captured.map(String::from).chain(cells.cloned())
        };
        let actions =
            (0..it.step).rev().map(move |step| Use { step, ..it }).filter(|other| !self.suite.is_then(*other));
        let checks = self.suite.steps_of(it.scenario).filter(move |other| *other != it && self.suite.is_then(*other));
        let mut seen = HashSet::new();
        let distinct = actions.chain(checks).flat_map(values).filter(move |value| seen.insert(value.clone()));
        distinct.take(MOST_NEARBY).chain(self.vocabulary.commonest.iter().cloned())
    }

    /// The step with another value for a capture, if the same definition answers that, and no other capture changes.
    fn with_capture(self, planned: &PlannedStep, position: usize, value: &str) -> Option<PlannedStep> {
        let text = Slot::Capture(position).replaced(planned, value)?.text;
        let Resolution::Defined(found) = self.suite.resolver.resolve(&text, planned.keyword) else { return None };
        let pairs = captures(planned).iter().zip(found.captures.iter()).enumerate();
        let changed = pairs.filter(|(_, (old, new))| old.value(planned.step.text()) != new.value(&text));
        if found.definition != planned.resolution.matches()[0].definition || !changed.map(|(it, _)| it).eq([position]) {
            return None;
        }
        let old = &planned.step;
        let step = step_at(
            old.line(),
            planned.written_keyword(),
            text.into(),
            old.table().cloned(),
            old.doc_string().cloned(),
        );
        Some(PlannedStep { step, keyword: planned.keyword, resolution: Resolution::Defined(found) })
    }
}
