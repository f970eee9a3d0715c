//! Turns closures into the same records that attributes register for functions.
//!
//! The records of attributes are constants, so these are leaked to live as long.

use std::any::type_name;
use std::panic::Location;
use std::sync::atomic::{AtomicUsize, Ordering};

use cwt_core::definition::{
    Checking, Function, FunctionId, HookDefinition, HookKind, Keyword, Pattern, Place, StepDefinition,
};
use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::exec::registered::{Callable, HookFunction, Need, StepFunction};
use cwt_core::exec::{Call, Scenario};
use cwt_core::outcome::Detail;
use cwt_core::type_key::TypeKey;
use cwt_patterns::PatternSummary;

use crate::Step;

pub type Hook = &'static HookFunction;

struct Body<F>(F);

impl<F: Fn(&Call<'_>) -> Result<(), Detail> + Sync> Callable for Body<F> {
    fn call(&self, call: &Call<'_>) -> Result<(), Detail> {
        (self.0)(call)
    }
}

#[track_caller]
pub fn step<T: 'static>(
    keyword: Keyword,
    source: &str,
    step: impl Fn(&mut T, &Step, &[String]) + Sync + 'static,
) -> Result<&'static StepFunction, Diagnostic> {
    static NUMBERS: AtomicUsize = AtomicUsize::new(0);
    let source = &*source.to_owned().leak();
    let function = function(source);
    let is_regex = source.starts_with('^');
    let summary = if is_regex { PatternSummary::of_regex(source) } else { PatternSummary::of_expression(source) };
    let PatternSummary { skeleton, variants, parameters, captures } = summary.map_err(|error| {
        Diagnostic::error(format!("the pattern `{}` at {} cannot be read: {error}", clip(source), function.place))
            .help("a pattern is a Cucumber Expression, or a regex if it starts with `^`")
    })?;
    let names = (0..captures).map(|position| format!("captures[{position}]")).collect();
    let definition = StepDefinition {
        keyword: Some(keyword),
        pattern: Pattern {
            source,
            is_regex,
            skeleton: skeleton.leak(),
            variants: leak_all(variants),
            parameters: leak_all(parameters),
        },
        function,
        function_id: FunctionId::Described(NUMBERS.fetch_add(1, Ordering::Relaxed)),
        within: None,
        doc: "",
        signature: &[],
        checking: leak(Checking { captures: leak_all(names), ..Checking::NONE }),
    };
    let body = body(move |call| {
        let texts: Vec<_> = (0..captures).map(|at| call.optional_text(at).unwrap_or_default().into_owned()).collect();
        step(&mut *call.get_mut()?, &*call.get_ref()?, &texts);
        Ok(())
    });
    let needs = leak([state::<T>(false), supplied::<Step>()]);
    Ok(leak(StepFunction { definition, needs, takes_table: false, takes_doc_string: false, body }))
}

#[track_caller]
pub fn before<T: 'static>(before: impl Fn(&mut T, &Scenario) + Sync + 'static) -> Hook {
    let body = body(move |call| {
        before(&mut *call.get_mut()?, &*call.get_ref()?);
        Ok(())
    });
    hook(HookKind::Before, state::<T>(false), body)
}

#[track_caller]
pub fn after<T: 'static>(after: impl Fn(Option<&mut T>, &Scenario) + Sync + 'static) -> Hook {
    let body = body(move |call| {
        after(call.optional_mut().as_deref_mut(), &*call.get_ref()?);
        Ok(())
    });
    hook(HookKind::After, state::<T>(true), body)
}

#[track_caller]
fn hook(kind: HookKind, state: Need, body: &'static dyn Callable) -> Hook {
    let definition = HookDefinition { kind, tags: None, name: None, order: 0, function: function("closure") };
    leak(HookFunction { definition, needs: leak([state, supplied::<Scenario>()]), body })
}

#[track_caller]
fn function(name: &'static str) -> Function {
    let caller = Location::caller();
    Function { name, place: Place { file: caller.file(), line: caller.line(), module: "" } }
}

/// Generic code cannot ask whether `T` has `Default`, but an attribute that takes `T` has found out.
fn state<T: 'static>(is_optional: bool) -> Need {
    let key = TypeKey::of::<T>();
    let of_steps = inventory::iter::<StepFunction>().flat_map(|step| step.needs);
    let of_hooks = inventory::iter::<HookFunction>().flat_map(|hook| hook.needs);
    let nothing = Need { default: Some(|| Box::new(())), ..supplied::<()>() };
    let known = of_steps.chain(of_hooks).copied().chain([nothing]).find(|need| need.key == key);
    Need { is_mutable: true, is_optional, ..known.unwrap_or_else(supplied::<T>) }
}

fn supplied<T: 'static>() -> Need {
    Need { key: TypeKey::of::<T>(), name: type_name::<T>(), is_mutable: false, is_optional: false, default: None }
}

fn body(call: impl Fn(&Call<'_>) -> Result<(), Detail> + Sync + 'static) -> &'static dyn Callable {
    leak(Body(call))
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn leak_all(texts: Vec<String>) -> &'static [&'static str] {
    texts.into_iter().map(|text| &*text.leak()).collect::<Vec<_>>().leak()
}
