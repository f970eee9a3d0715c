//! A table or a doc string that nothing reads would let its step pass whatever it says. So that fails the step.

use super::Context;
use crate::argument::{Reading, Step};
use crate::definition::Keyword;
use crate::exec::call::Supplied;
use crate::exec::registered::StepFunction;
use crate::outcome::{Cause, Detail, Outcome};
use crate::step_table::Captures;

impl Context<'_> {
    /// Calls a step that has a table or a doc string. Its function must take them, and that of a `Then` must read them.
    pub(super) fn call_with_arguments(
        &mut self,
        callee: &StepFunction,
        step: &Step,
        keyword: Option<Keyword>,
        captures: &Captures,
    ) -> Outcome {
        // A closure always gets the step, so only its reading shows that it wants an argument.
        if callee.definition.function.is_closure() {
            return self.call_and_watch(callee, step, captures);
        }
        // `&Step` says that any argument is welcome.
        if borrows(callee, Supplied::Step) {
            return self.call_and_conclude(callee, step, captures);
        }
        if let Some(failure) = untaken(callee, step) {
            return self.conclude(Some(failure), false);
        }
        if !callee.definition.answers_then(keyword) {
            return self.call_and_conclude(callee, step, captures);
        }
        self.call_and_watch(callee, step, captures)
    }

    /// Fails a step that passes without having read its arguments.
    fn call_and_watch(&mut self, callee: &StepFunction, step: &Step, captures: &Captures) -> Outcome {
        let checking = callee.definition.checking;
        let watch = |is_there: bool, name: Option<&str>| {
            if is_there && !checking.excuses(name.unwrap_or_default()) {
                Reading::watched()
            } else {
                Reading::default()
            }
        };
        let of_table = watch(step.table().is_some(), checking.table);
        let of_doc_string = watch(step.doc_string().is_some(), checking.doc_string);
        let outcome = self.call_and_conclude(callee, &step.noting(&of_table, &of_doc_string), captures);
        let wasted = [(of_table, "table"), (of_doc_string, "doc string")].into_iter().find(|(it, _)| it.is_wasted());
        let Some((_, what)) = wasted.filter(|_| outcome.is_passed()) else { return outcome };
        let function = callee.definition.function;
        let help = match function.is_closure() {
            true => "the closure finds it in its `&Step`",
            false => "compare it with the actual value; to ignore it on purpose, name the parameter `_`",
        };
        let message =
            format!("`{}` has not read this step's {what}, so it would pass whatever that says\n{help}", function.name);
        self.conclude(Some(misfit(callee, message)), false)
    }
}

fn borrows(callee: &StepFunction, wanted: Supplied) -> bool {
    callee.needs.iter().any(|need| Supplied::of(need.key.id()) == Some(wanted))
}

fn untaken(callee: &StepFunction, step: &Step) -> Option<Outcome> {
    let (what, type_name) = if step.table().is_some() && !callee.takes_table && !borrows(callee, Supplied::Table) {
        ("table", "Table")
    } else if step.doc_string().is_some() && !callee.takes_doc_string && !borrows(callee, Supplied::DocString) {
        ("doc string", "DocString")
    } else {
        return None;
    };
    let function = callee.definition.function.name;
    Some(misfit(callee, format!("nothing reads this step's {what}: give `{function}` a `cwt::{type_name}` parameter")))
}

fn misfit(callee: &StepFunction, message: String) -> Outcome {
    let place = Some(callee.definition.function.place.to_string());
    Outcome::failed(Detail { place, ..Detail::new(Cause::Argument, message) })
}
