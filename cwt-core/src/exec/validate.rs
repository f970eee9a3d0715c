//! Checks of what functions take. They need real types, where a macro sees only names.

use std::any::TypeId;

use super::call::Supplied;
use super::registered::{FixtureBody, FixtureFunction, Need};
use super::registry::Registry;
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

pub fn problems(registry: &Registry) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    check_fixtures(registry, &mut found);

    let steps = registry.steps.iter().map(|step| (&step.definition.function, step.needs, Scope::Step));
    let hooks = registry.hooks.iter().map(|hook| {
        let scope = match hook.definition.kind {
            HookKind::BeforeAll | HookKind::AfterAll => Scope::Run,
            HookKind::Before | HookKind::After => Scope::Scenario,
            HookKind::BeforeStep | HookKind::AfterStep => Scope::Step,
        };
        (&hook.definition.function, hook.needs, scope)
    });
    let fixtures = registry.fixtures.iter().map(|fixture| (&fixture.function, fixture.needs, scope_of(fixture)));
    let mut last_sound = None;
    for (function, needs, scope) in steps.chain(hooks).chain(fixtures) {
        // Most steps take what the one before them takes, and checking each anew would be a good part of a short run.
        if last_sound.is_some_and(|(sound, its_scope)| its_scope == scope && are_alike(sound, needs)) {
            continue;
        }
        let known = found.len();
        found.extend(
            (0..needs.len()).filter_map(|position| check_last_need(registry, function, &needs[..=position], scope)),
        );
        last_sound = (found.len() == known).then_some((needs, scope));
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

fn fixture_for(registry: &Registry, key: TypeKey) -> Option<&'static FixtureFunction> {
    registry.fixtures.iter().copied().find(|fixture| fixture.key == key)
}

fn check_fixtures(registry: &Registry, found: &mut Vec<Diagnostic>) {
    let mut cleared = Vec::new();
    for (index, fixture) in registry.fixtures.iter().enumerate() {
        if let Some(earlier) = registry.fixtures[..index].iter().find(|earlier| earlier.key == fixture.key) {
            let message = format!("two fixtures build the same type: {} and {}", earlier.function, fixture.function);
            found.push(Diagnostic::error(message).help("remove one, or wrap its value in a type of its own"));
        }
        find_cycles(registry, fixture, &mut Vec::new(), &mut cleared, found);
    }
}

fn find_cycles(
    registry: &Registry,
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
        if let Some(next) = fixture_for(registry, need.key) {
            find_cycles(registry, next, path, cleared, found);
        }
    }
    path.pop();
    cleared.push(fixture.key.id());
}

fn check_last_need(registry: &Registry, function: &Function, needs: &[Need], scope: Scope) -> Option<Diagnostic> {
    let (&Need { key, name, is_mutable, is_optional, default }, earlier_needs) = needs.split_last()?;
    let fail =
        |problem: &str, help: &str| Some(Diagnostic::error(format!("{function} takes `{name}`, {problem}")).help(help));
    const SHARED: &str = "scenarios share it: take it as `&`, with a `Mutex` inside if it must change";
    const FOR_THE_RUN: &str = "build it with `#[fixture(scope = run)]`";
    let by_reference = "take it as `&`";
    if let Some(supplied) = Supplied::of(key.id()) {
        return match supplied {
            _ if is_mutable => fail("which cannot be changed", by_reference),
            Supplied::Feature if scope <= Scope::Run => fail("but runs outside any feature", "remove the parameter"),
            Supplied::Scenario if scope < Scope::Scenario => {
                fail("but runs outside any scenario", "remove the parameter; `cwt::log` and `cwt::attach` work here")
            }
            Supplied::Step | Supplied::Table | Supplied::DocString if scope != Scope::Step => {
                fail("but runs outside any step", "remove the parameter")
            }
            _ => None,
        };
    }
    if earlier_needs.iter().any(|earlier| earlier.key == key) {
        return fail(
            "which another of its parameters takes too",
            "a scenario has one value of each type: take it once",
        );
    }
    match fixture_for(registry, key).map(scope_of) {
        Some(Scope::Hosted) if is_mutable => fail("the handle of a hosted fixture, as `&mut`", by_reference),
        Some(Scope::Hosted) if scope == Scope::Hosted && is_optional => {
            fail("as an `Option`, which a hosted fixture would always find empty", by_reference)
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
