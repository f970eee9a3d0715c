//! Checks that need the whole set of definitions, or real types where a macro sees only names.

use std::any::TypeId;

use cwt_syntax::parameter::BUILT_IN;

use super::StepTable;
use crate::definition::{FixtureBody, FixtureDefinition, Function, HookKind, Need};
use crate::diagnostic::Diagnostic;
use crate::exec::Given;

/// How long a function's call can rely on things to live.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Scope {
    Run,
    Scenario,
    Step,
}

pub fn problems(table: &StepTable) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (step, name) in &table.dropped {
        let message = format!("{} is left out: there is no parameter type `{{{name}}}`", step.function);
        found.push(
            Diagnostic::warning(message).help("define it with `#[derive(cwt::Parameter)]`, or write `\\{` for a brace"),
        );
    }
    check_parameter_types(table, &mut found);
    check_fixtures(table, &mut found);

    let steps = table.steps.iter().map(|step| (&step.function, Scope::Step));
    let hooks = table.hooks.iter().map(|hook| {
        let scope = match hook.definition.kind {
            HookKind::BeforeAll | HookKind::AfterAll => Scope::Run,
            HookKind::Before | HookKind::After => Scope::Scenario,
            HookKind::BeforeStep | HookKind::AfterStep => Scope::Step,
        };
        (&hook.definition.function, scope)
    });
    let fixtures = table.fixtures.iter().map(|fixture| (&fixture.function, scope_of(fixture)));
    for (function, scope) in steps.chain(hooks).chain(fixtures) {
        found.extend((0..function.needs.len()).filter_map(|position| check_need(table, function, position, scope)));
    }
    found
}

fn scope_of(fixture: &FixtureDefinition) -> Scope {
    match fixture.body {
        FixtureBody::Scenario(_) => Scope::Scenario,
        FixtureBody::Run(_) => Scope::Run,
    }
}

fn check_parameter_types(table: &StepTable, found: &mut Vec<Diagnostic>) {
    for (index, kind) in table.parameter_types.iter().enumerate() {
        let earlier = match table.parameter_types[..index].iter().find(|earlier| earlier.name == kind.name) {
            Some(earlier) => format!("at {}", earlier.place),
            None if BUILT_IN.iter().any(|(name, ..)| *name == kind.name) => "by Cucumber".into(),
            None => continue,
        };
        let message =
            format!("the parameter type `{{{}}}` is defined twice: {earlier} and at {}", kind.name, kind.place);
        found.push(Diagnostic::error(message).help("give one of them another `name`"));
    }
}

fn check_fixtures(table: &StepTable, found: &mut Vec<Diagnostic>) {
    let mut cleared = Vec::new();
    for (index, fixture) in table.fixtures.iter().enumerate() {
        if let Some(earlier) = table.fixtures[..index].iter().find(|earlier| earlier.id == fixture.id) {
            let message = format!("two fixtures build the same type: {} and {}", earlier.function, fixture.function);
            found.push(Diagnostic::error(message).help("remove one, or wrap its value in a type of its own"));
        }
        find_cycles(table, fixture, &mut Vec::new(), &mut cleared, found);
    }
}

fn find_cycles(
    table: &StepTable,
    fixture: &'static FixtureDefinition,
    path: &mut Vec<&'static FixtureDefinition>,
    cleared: &mut Vec<TypeId>,
    found: &mut Vec<Diagnostic>,
) {
    if let Some(start) = path.iter().position(|earlier| earlier.id == fixture.id) {
        let cycle: Vec<_> = path[start..].iter().chain([&fixture]).map(|link| link.function.to_string()).collect();
        let message = format!("fixtures need each other in a cycle: {}", cycle.join(" needs "));
        return found.push(Diagnostic::error(message).help("remove one of these parameters"));
    }
    if cleared.contains(&fixture.id) {
        return;
    }
    path.push(fixture);
    for need in fixture.function.needs.iter().filter(|need| !need.is_optional) {
        if let Some((_, next)) = table.fixture_for(need.id) {
            find_cycles(table, next, path, cleared, found);
        }
    }
    path.pop();
    cleared.push(fixture.id);
}

fn check_need(table: &StepTable, function: &Function, position: usize, scope: Scope) -> Option<Diagnostic> {
    let Need { id, name, is_mutable, default, .. } = function.needs[position];
    let fail =
        |problem: &str, help: &str| Some(Diagnostic::error(format!("{function} takes `{name}`, {problem}")).help(help));
    let by_reference = "take it as `&`";
    if let Some(given) = Given::of(id) {
        return match given {
            _ if is_mutable => fail("which cannot be changed", by_reference),
            Given::Scenario if scope == Scope::Run => {
                fail("but runs outside any scenario", "remove the parameter; `cwt::log` and `cwt::attach` work here")
            }
            Given::Step | Given::Table | Given::DocString if scope != Scope::Step => {
                fail("but runs outside any step", "remove the parameter")
            }
            _ => None,
        };
    }
    if function.needs[..position].iter().any(|earlier| earlier.id == id) {
        return fail(
            "which another of its parameters takes too",
            "a scenario has one value of each type: take it once",
        );
    }
    match table.fixture_for(id).map(|(_, fixture)| scope_of(fixture)) {
        Some(Scope::Run) if is_mutable => fail(
            "a run fixture, as `&mut`",
            "all scenarios share it: take it as `&`, with a `Mutex` inside if it must change",
        ),
        Some(Scope::Run) => None,
        _ if scope == Scope::Run => {
            fail("which belongs to a scenario, but runs outside any", "build it with `#[fixture(scope = run)]`")
        }
        None if is_plain_value(id) => fail(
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
    const PLAIN: &[TypeId] = &ids!(String bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
    PLAIN.contains(&id)
}
