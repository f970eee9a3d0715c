//! Says whether all that a run has found about an argument points to one new value.

use std::collections::{BTreeMap, BTreeSet};

use cwt_core::edit::{Editor, Value, argument_lines};

use super::Reason;
use super::findings::Finding;
use crate::plan::FeatureFile;

/// Decides for the arguments of one file.
pub struct Judge<'a> {
    file: &'a FeatureFile,
    editor: &'a Editor<'a>,
    /// Whether nothing has gone wrong outside the scenarios.
    is_run_sound: bool,
    /// The lines of the arguments that an earlier run of this process has compared.
    compared_earlier: BTreeSet<u32>,
    /// By an argument's line, the position of each scenario that has it, selected or not.
    sharers: BTreeMap<u32, Vec<usize>>,
}

impl<'a> Judge<'a> {
    pub fn new(
        file: &'a FeatureFile,
        editor: &'a Editor<'a>,
        is_run_sound: bool,
        compared_earlier: BTreeSet<u32>,
    ) -> Self {
        let mut sharers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (position, entry) in file.entries.iter().enumerate() {
            let origin = entry.origin(&file.document);
            for line in origin.background_steps().chain(&origin.scenario.steps).flat_map(argument_lines) {
                sharers.entry(line).or_default().push(position);
            }
        }
        Self { file, editor, is_run_sound, compared_earlier, sharers }
    }

    /// Gives the argument's new value, or nothing if it has always matched.
    pub fn decide<'f>(&self, line: u32, findings: &'f [Finding]) -> Result<Option<&'f Value>, Reason> {
        let (mut matched, mut values, mut witnesses) = (BTreeSet::new(), Vec::new(), BTreeSet::new());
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
        self.editor.check(line).map_err(Reason::Refused)?;
        if !self.is_run_sound {
            return Err(Reason::RunFailed);
        }
        if self.compared_earlier.contains(&line) {
            return Err(Reason::ComparedByEarlierRunner);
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
    fn name(&self, entry: usize) -> String {
        let name = &self.file.names()[entry];
        name.split_once("::").map_or(name.as_str(), |(_, name)| name).to_owned()
    }
}
