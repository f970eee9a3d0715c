//! Reads from a `testCase` message what its steps were matched with, and which hooks it has.

use std::collections::HashMap;

use cwt_core::step_table::HookId;
use cwt_reports::fields::numbers_in;
use cwt_results::saved::{Glue, SavedMatch};
use serde_json::Value;

use super::json::{items, text};

/// What the ids of hooks and step definitions stand for.
#[derive(Default)]
pub enum Ids {
    /// cwt's ids end with the numbers of the suite and of the hook or definition.
    #[default]
    Numbered,
    /// Any other stream has one suite, and each id is listed with its number.
    Listed(HashMap<String, u32>),
}

impl Ids {
    /// The suite and the number of a hook or a step definition.
    pub fn find(&self, id: &Value) -> Option<(usize, u32)> {
        match self {
            Self::Numbered => numbers_in(id).and_then(|(suite, number)| Some((suite, number.try_into().ok()?))),
            Self::Listed(numbers) => Some((0, *numbers.get(id.as_str()?)?)),
        }
    }
}

/// `step_texts` has the text of each pickle's step by its id. `None` if the case names something that is not there.
pub fn read(case: &Value, ids: &Ids, step_texts: &HashMap<String, String>) -> Option<Glue> {
    let mut glue = Glue::default();
    for step in items(&case["testSteps"]) {
        if !step["hookId"].is_null() {
            let hooks = if glue.steps.is_empty() { &mut glue.before } else { &mut glue.after };
            hooks.push(HookId(ids.find(&step["hookId"])?.1));
            continue;
        }
        let step_text = step_texts.get(text(&step["pickleStepId"]))?;
        let found = |(position, id): (usize, &Value)| -> Option<SavedMatch> {
            let arguments = items(&step["stepMatchArgumentsLists"][position]["stepMatchArguments"]);
            Some((ids.find(id)?.1, arguments.iter().map(|argument| bytes(argument, step_text)).collect()))
        };
        glue.steps.push(items(&step["stepDefinitionIds"]).iter().enumerate().map(found).collect::<Option<_>>()?);
    }
    Some(glue)
}

/// The stream counts in UTF-16 units, and cwt in bytes.
fn bytes(argument: &Value, step: &str) -> Option<(u32, u32)> {
    let value = argument["group"]["value"].as_str()?;
    let units = argument["group"]["start"].as_u64()?;
    let is_there = |start: &usize| step[..*start].encode_utf16().count() as u64 == units;
    let start = step.char_indices().map(|(start, _)| start).chain([step.len()]).find(is_there)?;
    step[start..].starts_with(value).then_some((start as u32, (start + value.len()) as u32))
}
