//! Steps and hooks whose every call leaves a mark, and whose outcome the feature decides.

use std::sync::Arc;
use std::time::Duration;

use cwt_core::argument::Step;
use cwt_core::definition::{
    self, Checking, Function, FunctionId, HookDefinition, HookKind, Keyword, Place, StepDefinition,
};
use cwt_core::exec::Registry;
use cwt_core::exec::registered::{Closure, FixtureBody, FixtureFunction, HookFunction, Need, StepFunction};
use cwt_core::exec::{Call, Notes, Scenario, stop};
use cwt_core::feature::Feature;
use cwt_core::outcome::{Cause, Detail, Status};
use cwt_core::type_key::TypeKey;
use cwt_patterns::PatternSummary;
use fastrand::Rng;

use crate::patterns::{Pattern, parameter_types, pick};

/// The number of calls so far, so that a call which is lost or doubled shows in all later ones.
#[derive(Default)]
struct Calls(u32);

/// A feature fixture.
struct Stamp(String);

static STAMP: FixtureFunction = FixtureFunction {
    key: TypeKey::of::<Stamp>(),
    function: at(0),
    needs: &[],
    body: FixtureBody::Feature(|call| Ok(Arc::new(Stamp(format!("{:?}", *call.get_ref::<Feature>()?))))),
};

const NEEDS: &[Need] = &[
    Need { key: TypeKey::of::<Stamp>(), name: "Stamp", is_mutable: false, is_optional: false, default: None },
    Need {
        key: TypeKey::of::<Calls>(),
        name: "Calls",
        is_mutable: true,
        is_optional: false,
        default: Some(|| Box::new(Calls::default())),
    },
    Need { key: TypeKey::of::<Scenario>(), name: "Scenario", is_mutable: false, is_optional: false, default: None },
];

/// Logs all that function `N` can see, and ends as the step's text or a tag such as `@3fails` says.
fn body<const N: usize>(call: &Call<'_>) -> Result<(), Detail> {
    let mut calls = call.get_mut::<Calls>()?;
    let scenario = call.get_ref::<Scenario>()?;
    let step = call.optional_ref::<Step>();
    calls.0 += 1;
    if let Some(stamp) = call.optional_ref::<Stamp>() {
        scenario.log(format!("in {}, after {:?}", stamp.0, scenario.failure()));
    }
    scenario.log(format!("function {N}, call {}, {} so far, {:?}", calls.0, scenario.status(), step.as_deref()));
    // Tables are equal wherever they are written, so the events alone would not show a wrong line.
    if let Some(table) = step.as_ref().and_then(|step| step.table()) {
        // No generated cell is an address, and the error names the last row's line.
        scenario.log(format!("{:?}", table.cell::<std::net::IpAddr>(table.row_count() - 1, 0)));
    }
    let is_told = |word: &str| {
        scenario.has_tag(&format!("{N}{word}"))
            || (N < FIRST_HOOK && step.as_ref().is_some_and(|step| step.text().contains(word)))
    };
    // The patient step must come to pass, and after the same number of calls on both engines.
    let may_fail = N != PATIENT || calls.0 % 3 != 0;
    if may_fail && is_told("checks") {
        Notes::current().expect("a scenario is running").fail(Detail::new(Cause::Check, "a check"));
    }
    match () {
        () if may_fail && is_told("fails") => Err(Detail::new(Cause::Error, "an error")),
        () if is_told("skips") => stop(Status::Skipped, None),
        () if is_told("waits") => stop(Status::Pending, None),
        () if is_told("ignores") => stop(Status::Ignored, None),
        () => Ok(()),
    }
}

/// The step function that has `within`.
const PATIENT: usize = 1;
const FIRST_HOOK: usize = 4;
pub const FUNCTION_COUNT: usize = 8;

static FUNCTIONS: [Closure; FUNCTION_COUNT] = [
    Closure(body::<0>),
    Closure(body::<1>),
    Closure(body::<2>),
    Closure(body::<3>),
    Closure(body::<4>),
    Closure(body::<5>),
    Closure(body::<6>),
    Closure(body::<7>),
];

const fn at(line: u32) -> Function {
    Function { name: "generated", place: Place { file: "generated.rs", line, module: "" } }
}

pub fn step(pattern: &Pattern, keyword: Option<Keyword>, number: usize, line: u32) -> &'static StepFunction {
    let Pattern { source, is_regex, .. } = pattern;
    let summary = if *is_regex { PatternSummary::of_regex(source) } else { PatternSummary::of_expression(source) };
    let summary = summary.unwrap_or_else(|error| panic!("{source}: {error}"));
    let parameters: Vec<&str> = summary.parameters.into_iter().map(|name| &*name.leak()).collect();
    let definition = StepDefinition {
        keyword,
        pattern: definition::Pattern {
            source: source.clone().leak(),
            is_regex: *is_regex,
            skeleton: summary.skeleton.leak(),
            variants: summary.variants.into_iter().map(|text| &*text.leak()).collect::<Vec<_>>().leak(),
            parameters: parameters.leak(),
        },
        function: at(line),
        function_id: FunctionId::Described(number),
        within: (number == PATIENT).then_some(Duration::from_secs(60)),
        doc: "",
        signature: &[],
        checking: &Checking::NONE,
    };
    Box::leak(Box::new(StepFunction {
        definition,
        needs: NEEDS,
        takes_table: number != 3,
        takes_doc_string: number != 2,
        body: &FUNCTIONS[number],
    }))
}

pub fn generate(rng: &mut Rng, patterns: &[Pattern]) -> Registry {
    use {HookKind::*, Keyword::*};
    let mut definitions =
        Registry { fixtures: vec![&STAMP], parameter_types: parameter_types(), ..Registry::default() };
    for pattern in patterns {
        for _ in 0..pick(rng, &[1, 1, 1, 2, 3]) {
            let keyword = pick(rng, &[None, None, Some(Given), Some(When), Some(Then)]);
            definitions.steps.push(step(pattern, keyword, rng.usize(..FIRST_HOOK), rng.u32(..1000)));
        }
    }
    for _ in 0..rng.usize(..9) {
        let definition = HookDefinition {
            kind: pick(rng, &[Before, BeforeStep, AfterStep, After]),
            tags: pick(rng, &[None, None, Some("@a"), Some("not @b"), Some("@a xor @c"), Some("@b and (@a or @c)")]),
            name: None,
            order: rng.i32(-1..2),
            function: at(rng.u32(..1000)),
        };
        let body = &FUNCTIONS[rng.usize(FIRST_HOOK..FUNCTION_COUNT)];
        definitions.hooks.push(Box::leak(Box::new(HookFunction { definition, needs: NEEDS, body })));
    }
    definitions
}
