//! Checks of what functions take. They need real types, where a macro sees only names.
//!
//! What is wrong in any suite is checked for every function. What depends on the suite's fixtures is checked only
//! for the functions that are going to be called, since a suite may use just a part of a step library.

use std::any::TypeId;

use super::call::Supplied;
use super::registered::{FixtureBody, FixtureFunction, HookFunction, Need, StepFunction};
use crate::definition::{Function, HookKind};
use crate::diagnostic::Diagnostic;
use crate::type_key::TypeKey;

/// How long a function's call can rely on things to live.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Scope {
    Hosted,
    Run,
    Feature,
    Scenario,
    Step,
}

type Fixtures<'a> = &'a [&'static FixtureFunction];

/// A function that takes state.
#[derive(Clone, Copy)]
pub struct Taker {
    function: &'static Function,
    needs: &'static [Need],
    scope: Scope,
}

impl Taker {
    pub fn step(step: &'static StepFunction) -> Self {
        Self { function: &step.definition.function, needs: step.needs, scope: Scope::Step }
    }

    pub fn hook(hook: &'static HookFunction) -> Self {
        let scope = match hook.definition.kind {
            HookKind::BeforeAll | HookKind::AfterAll => Scope::Run,
            HookKind::Before | HookKind::After => Scope::Scenario,
            HookKind::BeforeStep | HookKind::AfterStep => Scope::Step,
        };
        Self { function: &hook.definition.function, needs: hook.needs, scope }
    }

    fn fixture(fixture: &'static FixtureFunction) -> Self {
        Self { function: &fixture.function, needs: fixture.needs, scope: scope_of(fixture) }
    }

    fn refuse(self, need: &Need, problem: &str, help: &str) -> Option<Diagnostic> {
        Some(Diagnostic::error(format!("{} takes `{}`, {problem}", self.function, need.name)).help(help))
    }
}

/// What is wrong with the definitions, whether they are used or not.
pub fn problems(steps_and_hooks: &[Taker], fixtures: Fixtures<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    check_fixtures(fixtures, &mut found);
    let of_fixtures: Vec<_> = fixtures.iter().copied().map(Taker::fixture).collect();
    let check = |taker: Taker| (0..taker.needs.len()).filter_map(|position| check_parameter(taker, position)).collect();
    for takers in [steps_and_hooks, &of_fixtures] {
        found.extend(faulty(takers, &check).into_iter().flat_map(|(_, problems)| problems));
    }
    found
}

/// What keeps the state of these functions from being built. `is_used` takes a position, and is asked only about
/// those that lack something.
pub fn unmet_needs(takers: &[Taker], fixtures: Fixtures<'_>, is_used: &dyn Fn(usize) -> bool) -> Vec<Diagnostic> {
    let check = |taker| {
        let mut problems = Vec::new();
        check_state(fixtures, taker, &mut Vec::new(), &mut problems);
        problems
    };
    let mut found: Vec<Diagnostic> = Vec::new();
    for (_, problems) in faulty(takers, &check).into_iter().filter(|(position, _)| is_used(*position)) {
        for problem in problems {
            // Several functions may lead to one fixture.
            if found.iter().all(|known| known.message != problem.message) {
                found.push(problem);
            }
        }
    }
    found
}

/// The position of each function that has problems, with those.
fn faulty(takers: &[Taker], check: &dyn Fn(Taker) -> Vec<Diagnostic>) -> Vec<(usize, Vec<Diagnostic>)> {
    let mut found = Vec::new();
    let mut last_sound = None::<Taker>;
    for (position, &taker) in takers.iter().enumerate() {
        // Most steps take what the one before them takes, and checking each anew would be a good part of a short run.
        if last_sound.is_some_and(|sound| sound.scope == taker.scope && are_alike(sound.needs, taker.needs)) {
            continue;
        }
        match check(taker) {
            problems if problems.is_empty() => last_sound = Some(taker),
            problems => found.push((position, problems)),
        }
    }
    found
}

fn are_alike(some: &[Need], others: &[Need]) -> bool {
    match (some, others) {
        ([one, some @ ..], [other, others @ ..]) => {
            one.key == other.key
                && one.is_mutable == other.is_mutable
                && one.is_optional == other.is_optional
                && one.default.is_some() == other.default.is_some()
                && are_alike(some, others)
        }
        _ => some.len() == others.len(),
    }
}

fn scope_of(fixture: &FixtureFunction) -> Scope {
    match fixture.body {
        FixtureBody::Scenario(_) => Scope::Scenario,
        FixtureBody::Feature(_) => Scope::Feature,
        FixtureBody::Run(_) => Scope::Run,
        FixtureBody::Hosted(_) => Scope::Hosted,
    }
}

fn fixture_for(fixtures: Fixtures<'_>, key: TypeKey) -> Option<&'static FixtureFunction> {
    fixtures.iter().copied().find(|fixture| fixture.key == key)
}

fn check_fixtures(fixtures: Fixtures<'_>, found: &mut Vec<Diagnostic>) {
    let mut cleared = Vec::new();
    for (index, fixture) in fixtures.iter().enumerate() {
        if let Some(earlier) = fixtures[..index].iter().find(|earlier| earlier.key == fixture.key) {
            let message = format!("two fixtures build the same type: {} and {}", earlier.function, fixture.function);
            found.push(Diagnostic::error(message).help("remove one, or wrap its value in a type of its own"));
        }
        find_cycles(fixtures, fixture, &mut Vec::new(), &mut cleared, found);
    }
}

fn find_cycles(
    fixtures: Fixtures<'_>,
    fixture: &'static FixtureFunction,
    path: &mut Vec<&'static FixtureFunction>,
    cleared: &mut Vec<TypeId>,
    found: &mut Vec<Diagnostic>,
) {
    if let Some(start) = path.iter().position(|earlier| earlier.key == fixture.key) {
        let cycle: Vec<_> = path[start..].iter().chain([&fixture]).map(|link| link.function.to_string()).collect();
        let message = format!("fixtures need each other in a cycle: {}", cycle.join(" needs "));
        return found.push(Diagnostic::error(message).help("remove one of these parameters"));
    }
    if cleared.contains(&fixture.key.id()) {
        return;
    }
    path.push(fixture);
    for need in fixture.needs.iter().filter(|need| !need.is_optional) {
        if let Some(next) = fixture_for(fixtures, need.key) {
            find_cycles(fixtures, next, path, cleared, found);
        }
    }
    path.pop();
    cleared.push(fixture.key.id());
}

const BY_REFERENCE: &str = "take it as `&`";

fn check_parameter(taker: Taker, position: usize) -> Option<Diagnostic> {
    let (need, scope) = (&taker.needs[position], taker.scope);
    let fail = |problem, help| taker.refuse(need, problem, help);
    match Supplied::of(need.key.id()) {
        Some(_) if need.is_mutable => fail("which cannot be changed", BY_REFERENCE),
        Some(Supplied::Feature) if scope <= Scope::Run => fail("but runs outside any feature", "remove the parameter"),
        Some(Supplied::Scenario) if scope < Scope::Scenario => {
            fail("but runs outside any scenario", "remove the parameter; `cwt::log` and `cwt::attach` work here")
        }
        Some(Supplied::Step | Supplied::Table | Supplied::DocString) if scope != Scope::Step => {
            fail("but runs outside any step", "remove the parameter")
        }
        None if taker.needs[..position].iter().any(|earlier| earlier.key == need.key) => {
            fail("which another of its parameters takes too", "a scenario has one value of each type: take it once")
        }
        _ => None,
    }
}

/// Checks the state that a function takes, and that of the fixtures which build it.
fn check_state(fixtures: Fixtures<'_>, taker: Taker, seen: &mut Vec<TypeKey>, found: &mut Vec<Diagnostic>) {
    for need in taker.needs.iter().filter(|need| Supplied::of(need.key.id()).is_none()) {
        let fixture = fixture_for(fixtures, need.key);
        found.extend(check_need(taker, need, fixture));
        if let Some(fixture) = fixture.filter(|_| !need.is_optional && !seen.contains(&need.key)) {
            seen.push(need.key);
            check_state(fixtures, Taker::fixture(fixture), seen, found);
        }
    }
}

fn check_need(taker: Taker, need: &Need, fixture: Option<&FixtureFunction>) -> Option<Diagnostic> {
    const SHARED: &str = "scenarios share it: take it as `&`, with a `Mutex` inside if it must change";
    const FOR_THE_RUN: &str = "build it with `#[fixture(scope = run)]`";
    let Need { key, is_mutable, is_optional, default, .. } = *need;
    let scope = taker.scope;
    let fail = |problem, help| taker.refuse(need, problem, help);
    match fixture.map(scope_of) {
        None if default.is_none() && taker.function.is_closure() => fail(
            "which no fixture builds",
            "a closure cannot see whether its state has `Default`: write a `#[fixture]` function that returns it",
        ),
        // A library's hook may look for state that only some suites can build.
        None if is_optional && default.is_none() => None,
        Some(Scope::Hosted) if is_mutable => fail("the handle of a hosted fixture, as `&mut`", BY_REFERENCE),
        Some(Scope::Hosted) if scope == Scope::Hosted && is_optional => {
            fail("as an `Option`, which a hosted fixture would always find empty", BY_REFERENCE)
        }
        Some(Scope::Hosted) => None,
        _ if scope == Scope::Hosted => fail(
            "which belongs to one process, but is hosted for all of them",
            "a hosted fixture takes only the handles of other hosted fixtures: build the value inside it, or host that too",
        ),
        Some(Scope::Run) if is_mutable => fail("a run fixture, as `&mut`", SHARED),
        Some(Scope::Feature) if is_mutable => fail("a feature fixture, as `&mut`", SHARED),
        Some(Scope::Feature) if scope == Scope::Run => {
            fail("which belongs to a feature, but runs outside any", FOR_THE_RUN)
        }
        Some(Scope::Run | Scope::Feature) => None,
        _ if scope == Scope::Run => fail("which belongs to a scenario, but runs outside any", FOR_THE_RUN),
        _ if scope == Scope::Feature => fail(
            "which belongs to a scenario, but serves a whole feature",
            "build it with `#[fixture(scope = feature)]`",
        ),
        None if is_plain_value(key.id()) => fail(
            "a plain value, as state: it would arrive empty",
            "take a capture by value, or wrap state in a type of your own",
        ),
        None if default.is_none() => fail(
            "which has neither a fixture nor `Default`",
            "derive `Default` for it, or write a `#[fixture]` function that returns it",
        ),
        _ => None,
    }
}

/// The attributes refuse these by name; this catches an alias.
fn is_plain_value(id: TypeId) -> bool {
    macro_rules! ids {
        ($($plain:ty)*) => { [$(TypeId::of::<$plain>(), TypeId::of::<Vec<$plain>>()),*] };
    }
    ids!(String bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize).contains(&id)
}
