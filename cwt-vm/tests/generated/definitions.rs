//! Steps and hooks whose every call leaves a mark, and whose outcome the feature decides.

use std::any::TypeId;

use cwt_core::argument::{Scenario, Step};
use cwt_core::definition::{self, Body, Function, HookDefinition, HookKind, Keyword, Need, Place, StepDefinition};
use cwt_core::event::{Cause, Detail, Status};
use cwt_core::exec::{Call, Notes, stop};
use cwt_core::step_table::Definitions;
use cwt_syntax::Outline;
use fastrand::Rng;

use crate::patterns::{Pattern, parameter_types, pick};

/// The number of calls so far, so that a call which is lost or doubled shows in all later ones.
#[derive(Default)]
struct Calls(u32);

const NEEDS: &[Need] = &[
    Need {
        id: TypeId::of::<Calls>(),
        name: "Calls",
        is_mutable: true,
        is_optional: false,
        default: Some(|| Box::new(Calls::default())),
    },
    Need { id: TypeId::of::<Scenario>(), name: "Scenario", is_mutable: false, is_optional: false, default: None },
];

/// Logs all that function `N` can see, and ends as the step's text or a tag such as `@3fails` says.
fn body<const N: usize>(call: &Call<'_>) -> Result<(), Detail> {
    let (mut calls, scenario, step) =
        (call.get_mut::<Calls>()?, call.get_ref::<Scenario>()?, call.optional_ref::<Step>());
    calls.0 += 1;
    scenario.log(format!("function {N}, call {}, {} so far, {:?}", calls.0, scenario.status(), step.as_deref()));
    // Tables are equal wherever they are written, so the events alone would not show a wrong line.
    if let Some(table) = step.as_ref().and_then(|step| step.table()) {
        scenario.log(format!("the last row is on line {}", table.line(table.row_count() - 1, 0)));
    }
    let is_told = |word: &str| {
        scenario.has_tag(&format!("{N}{word}"))
            || (N < FIRST_HOOK && step.as_ref().is_some_and(|step| step.text.contains(word)))
    };
    if is_told("checks") {
        Notes::current().expect("a scenario is running").fail(Detail::new(Cause::Check, "a check"));
    }
    match () {
        () if is_told("fails") => Err(Detail::new(Cause::Error, "an error")),
        () if is_told("skips") => stop(Status::Skipped, None),
        () if is_told("waits") => stop(Status::Pending, None),
        () if is_told("ignores") => stop(Status::Ignored, None),
        () => Ok(()),
    }
}

const FIRST_HOOK: usize = 4;
pub const FUNCTION_COUNT: usize = 8;

const fn function<const N: usize>() -> (Body, TypeId) {
    (body::<N>, TypeId::of::<[(); N]>())
}

const FUNCTIONS: [(Body, TypeId); FUNCTION_COUNT] = [
    function::<0>(),
    function::<1>(),
    function::<2>(),
    function::<3>(),
    function::<4>(),
    function::<5>(),
    function::<6>(),
    function::<7>(),
];

fn at(line: u32) -> Function {
    Function { name: "generated", place: Place { file: "generated.rs", line, module: "" }, needs: NEEDS }
}

pub fn step(pattern: &Pattern, keyword: Option<Keyword>, number: usize, line: u32) -> &'static StepDefinition {
    let Pattern { source, is_regex, .. } = pattern;
    let outline = if *is_regex { Outline::of_regex(source) } else { Outline::of_expression(source) };
    let outline = outline.unwrap_or_else(|error| panic!("{source}: {error}"));
    let parameters: Vec<&str> = outline.parameters.into_iter().map(|name| &*name.leak()).collect();
    let (body, function_id) = FUNCTIONS[number];
    Box::leak(Box::new(StepDefinition {
        keyword,
        pattern: definition::Pattern {
            source: source.clone().leak(),
            is_regex: *is_regex,
            skeleton: outline.skeleton.leak(),
            parameters: parameters.leak(),
        },
        function: at(line),
        function_id,
        doc: "",
        signature: &[],
        takes_table: number != 3,
        takes_doc_string: number != 2,
        body,
    }))
}

pub fn generate(rng: &mut Rng, patterns: &[Pattern]) -> Definitions {
    use {HookKind::*, Keyword::*};
    let mut definitions = Definitions { parameter_types: parameter_types(), ..Definitions::default() };
    for pattern in patterns {
        for _ in 0..pick(rng, &[1, 1, 1, 2, 3]) {
            let keyword = pick(rng, &[None, None, Some(Given), Some(When), Some(Then)]);
            definitions.steps.push(step(pattern, keyword, rng.usize(..FIRST_HOOK), rng.u32(..1000)));
        }
    }
    for _ in 0..rng.usize(..9) {
        definitions.hooks.push(Box::leak(Box::new(HookDefinition {
            kind: pick(rng, &[Before, BeforeStep, AfterStep, After]),
            tags: pick(rng, &[None, None, Some("@a"), Some("not @b"), Some("@a xor @c"), Some("@b and (@a or @c)")]),
            name: None,
            order: rng.i32(-1..2),
            function: at(rng.u32(..1000)),
            body: FUNCTIONS[rng.usize(FIRST_HOOK..FUNCTION_COUNT)].0,
        })));
    }
    definitions
}
