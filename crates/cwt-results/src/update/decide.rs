//! Says whether all that a run has found about an argument points to one new value.

use std::collections::{BTreeMap, BTreeSet};

use cwt_core::edit::{Editor, Value, argument_lines};
use cwt_core::text::one_line;

use super::Reason;
use super::findings::{EntryId, Finding, Spot};
use cwt_plan::Plan;

/// Decides for the arguments of one file, in all the suites that run it.
pub struct Judge<'a> {
    plan: &'a Plan,
    /// Whether every suite has read the same text.
    is_one_text: bool,
    editor: &'a Editor<'a>,
    /// Whether nothing has gone wrong outside the scenarios.
    is_run_sound: bool,
    /// The lines of the arguments that an earlier run of this process has compared.
    compared_earlier: BTreeSet<u32>,
    /// By the line of a step, an argument or a row, each scenario that has it, selected or not.
    sharers: BTreeMap<u32, Vec<EntryId>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        plan: &'a Plan,
        copies: &[usize],
        editor: &'a Editor<'a>,
        is_run_sound: bool,
        compared_earlier: BTreeSet<u32>,
    ) -> Self {
        let mut sharers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &copy in copies {
            let file = &plan.files[copy];
            for (position, entry) in file.entries.iter().enumerate() {
                let origin = entry.origin(file.document());
                let steps = origin.background_steps().chain(&origin.scenario.steps);
                let lines = steps.flat_map(|step| argument_lines(step).chain([step.location.line]));
                for line in lines.chain(origin.row.map(|(_, row)| row.location.line)) {
                    sharers.entry(line).or_default().push((copy, position));
                }
            }
        }
        let text = |copy: &usize| &plan.files[*copy].source.text;
        let is_one_text = copies.iter().all(|copy| text(copy) == text(&copies[0]));
        Self { plan, is_one_text, editor, is_run_sound, compared_earlier, sharers }
    }

    /// Gives the argument's new value, or `None` if it has always matched.
    pub fn decide<'f>(&self, spot: Spot, findings: &'f [Finding]) -> Result<Option<&'f Value>, Reason> {
        let line = spot.line();
        let mut matched = BTreeSet::new();
        let mut values = Vec::new();
        let mut witnesses = BTreeSet::new();
        for finding in findings {
            match finding {
                Finding::Unusable(reason) => return Err(reason.clone()),
                Finding::Matched { entry } => _ = matched.insert(*entry),
                Finding::Differed { entry, wanted, is_last_try } => {
                    values.push((*entry, wanted));
                    witnesses.extend(is_last_try.then_some(*entry));
                }
            }
        }
        // Scenarios end in any order, and a reason should name the same ones each time.
        values.sort_by_key(|(entry, _)| *entry);
        let Some(&(first, value)) = values.first() else { return Ok(None) };
        if !self.is_one_text {
            return Err(Reason::FileChanged);
        }
        self.editor.check(line).map_err(Reason::Refused)?;
        if !self.is_run_sound {
            return Err(Reason::RunFailed);
        }
        if self.compared_earlier.contains(&line) {
            return Err(Reason::ComparedByEarlierRunner);
        }
        let mut contradicting = matched.iter().chain(values.iter().filter(|it| it.1 != value).map(|it| &it.0));
        if let Some(&other) = contradicting.find(|(file, entry)| *file != first.0 && *entry == first.1) {
            return Err(Reason::SuitesDisagree(self.name(first), self.name(other)));
        }
        if let Some(&entry) = matched.first() {
            return Err(Reason::AlsoMatched(self.name(entry)));
        }
        match values.iter().find(|(_, other)| *other != value) {
            Some(&(entry, _)) if entry == first => return Err(Reason::TwoValues(self.name(entry))),
            Some(&(entry, _)) => return Err(Reason::ScenariosDisagree(self.name(first), self.name(entry))),
            None => {}
        }
        match self.sharers[&line].iter().find(|entry| !witnesses.contains(entry)) {
            Some(&entry) => Err(Reason::NotComparedBy(self.name(entry))),
            None => Ok(Some(value)),
        }
    }

    /// The scenario's test name without its file. Unlike its heading, that tells the rows of an outline apart.
    fn name(&self, (file, entry): EntryId) -> String {
        let file = &self.plan.files[file];
        let name = &file.names()[entry][one_line(&file.label()).len() + "::".len()..];
        match self.plan.suites[file.suite].name.as_str() {
            "" => name.to_owned(),
            suite => format!("{suite}::{name}"),
        }
    }
}
