//! Tries a rename's edits on a copy of each feature.

use std::collections::HashSet;
use std::sync::Arc;

use cwt_core::definition::{Pattern, StepDefinition};
use cwt_core::diagnostic::clip;
use cwt_core::plan::Resolution;
use cwt_core::step_table::Captures;
use cwt_vm::Resolver;

use crate::feature::{Feature, Use};
use crate::file::{Edit, File, edited};
use crate::ide::{Member, Suite};
use crate::intern;
use crate::link::Definition;

/// Checks that the edits change nothing about how the suite's steps resolve.
pub fn verify(
    suite: &Suite,
    is_renamed: &dyn Fn(&Definition) -> bool,
    pattern: &Pattern,
    edits: &[Edit],
) -> Result<(), String> {
    let mut definitions = suite.definitions.clone();
    for definition in definitions.steps.iter_mut().filter(|definition| is_renamed(definition)) {
        definition.step = intern::step(StepDefinition { pattern: *pattern, ..*definition.step });
    }
    let is_same_table = definitions.mean_the_same(&suite.definitions);
    let resolver = Resolver::new(definitions.table());
    let meaning = |it: &Use| {
        let values = |captures: &Captures| -> Vec<_> {
            captures.iter().map(|capture| capture.value(it.planned.step.text()).map(String::from)).collect()
        };
        it.planned.resolution.matches().iter().map(|it| (it.definition, values(&it.captures))).collect::<Vec<_>>()
    };
    for member in suite.members.values() {
        let file = &member.feature.file;
        let text = edited(file, edits);
        if is_same_table && text == file.text {
            continue;
        }
        refuse_hidden_steps(suite, member, is_renamed)?;
        let after = Feature::parse(&Arc::new(File { path: Arc::clone(&file.path), text })).check(&resolver);
        let before = &member.checked().uses;
        if before.len() != after.uses.len() {
            return Err(format!("the new wording would change which steps {} has", file.path.display()));
        }
        if let Some((old, new)) = before.iter().zip(&after.uses).find(|(old, new)| meaning(old) != meaning(new)) {
            let effect = match (&new.planned.resolution, &meaning(old)[..]) {
                (Resolution::Ambiguous(_), _) => "be ambiguous",
                (Resolution::Undefined { .. }, _) => "be undefined",
                (Resolution::Defined(found), [(id, _)]) if found.definition == *id => "get other arguments",
                (Resolution::Defined(_), _) => "resolve to another definition than it does now",
            };
            return Err(format!("{}: `{}` would {effect}", member.place_of(old), clip(new.planned.step.text())));
        }
    }
    Ok(())
}

/// A syntax error can keep a step out of the tree, and it would then be left with its old wording.
fn refuse_hidden_steps(suite: &Suite, member: &Member, is_renamed: &dyn Fn(&Definition) -> bool) -> Result<(), String> {
    let feature = &member.feature;
    let known: HashSet<_> = feature.steps().map(|step| step.location.line).collect();
    let lines =
        (1..).zip(feature.file.text.lines()).filter(|(line, _)| !feature.errors.is_empty() && !known.contains(line));
    for (number, line) in lines.map(|(number, line)| (number, line.trim())) {
        let Some((keyword, _)) = feature.document.dialect.step_at(line) else { continue };
        let resolution = suite.resolver.resolve(line[keyword.len()..].trim(), None);
        if line.contains('<') || resolution.matches().iter().any(|found| is_renamed(suite.definition(found.definition)))
        {
            let path = feature.file.path.display();
            return Err(format!("{path}:{number}: a syntax error hides this step, so mend that first"));
        }
    }
    Ok(())
}
