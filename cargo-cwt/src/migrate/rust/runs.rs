//! Replaces each run of cucumber-rs with one of cwt, and `main` with `cwt::main!` where it does nothing else.

use std::ops::Range;

use syn::visit::{self, Visit};
use syn::{Expr, Item, ItemFn, Pat, Stmt};

use super::chain::{Chain, awaited, builder_of, number, world_name};
use super::hooks::{Bindings, Site};
use super::modules::Place;
use super::names::imports;
use super::survey::Survey;
use super::syntax::{items, last_name, literal, macro_arguments, mentions, string_value, tokens};
use super::{Edits, Needs, Package, SourceFile, range};

/// The builder's methods for what cwt does anyway, and those that are read elsewhere in this file.
const UNDERSTOOD: [&str; 10] = [
    "after",
    "before",
    "fail_fast",
    "fail_on_skipped",
    "init_tracing",
    "max_concurrent_scenarios",
    "repeat_failed",
    "repeat_skipped",
    "retries",
    "with_default_cli",
];

/// The methods that can be left out with no effect on any verdict, and what takes their place.
const LEFT_OUT: [(&str, &str); 5] = [
    ("with_writer", "For a report, set `report = [\"junit:FILE\"]` or `[\"json:FILE\"]` in .config/cwt.toml."),
    ("repeat_if", "cwt repeats every failure at the end."),
    ("fail_on_skipped_with", "An undefined step always fails the run; tag an unfinished scenario `@ignore`."),
    ("retry_after", "cwt retries at once. To wait for something, give its step `within = SECONDS`."),
    (
        "configure_and_init_tracing",
        "Choose the events with `RUST_LOG`, or install a subscriber in `#[cwt::before_all]`.",
    ),
];

/// What makes scenarios depend on running on one thread, as they all did under cucumber-rs.
const PROCESS_WIDE: [&str; 4] = ["set_var", "remove_var", "set_current_dir", "thread_local"];

struct Run<'s> {
    source: &'s SourceFile,
    chain: Chain,
    /// What is replaced.
    expression: Expr,
    position: Position,
    /// The item outside of any function that it is in.
    item: &'s Item,
    conditions: Vec<String>,
}

#[derive(Clone, PartialEq)]
enum Position {
    /// The run is awaited, and its result is dropped.
    Statement,
    /// The run is awaited, and its result may be given this name.
    Value(Option<String>),
    /// Other code awaits it.
    Future,
}

/// Gives the edits for each file.
pub fn port(sources: &[SourceFile], packages: &[Package<'_>], survey: &Survey, needs: &mut [Needs]) -> Vec<Edits> {
    let mut edits: Vec<_> = sources.iter().map(|_| Edits::default()).collect();
    let runs: Vec<_> = sources.iter().zip(&mut edits).map(|(source, edits)| find(source, survey, edits)).collect();
    let all: Vec<_> = runs.iter().flatten().collect();
    for ((source, runs), edits) in sources.iter().zip(&runs).zip(&mut edits) {
        let (package, needs) = (&packages[source.package], &mut needs[source.package]);
        for run in runs {
            match run.replace(&all, package, survey, edits) {
                Ok(()) => run.carry_options(&all, needs, edits),
                Err(reason) => edits.to_do(
                    range(&run.expression).start,
                    format!("this run has not been ported, because {reason}\nThen start it with `cwt::main!(PATH)` or `cwt::Runner`."),
                ),
            }
        }
        let has_main = |(_, item): &(_, &Item)| matches!(item, Item::Fn(it) if it.sig.ident == "main");
        let starters =
            items(&source.tree).into_iter().filter(has_main).map(|it| it.1).chain(runs.iter().map(|it| it.item));
        needs.tokio |= starters.into_iter().any(starts_tokio);
        if let Some(word) = tokens(&source.tree).iter().find(|word| PROCESS_WIDE.contains(&&*word.text))
            && needs.test_threads.replace(1) != Some(1)
        {
            let message = format!("cucumber-rs ran all scenarios on one thread, and `{}` may rely on that.", word.text);
            let advice = "`test-threads = 1` in .config/cwt.toml keeps it so. Try `isolate = true` in its place.";
            edits.remark(word.range.start, format!("{message}\n{advice}"));
        }
    }
    edits
}

fn starts_tokio(item: &Item) -> bool {
    ["tokio", "actix_rt", "actix_web", "Runtime", "new_multi_thread", "new_current_thread"]
        .iter()
        .any(|it| mentions(item, it))
}

fn find<'s>(source: &'s SourceFile, survey: &Survey, edits: &mut Edits) -> Vec<Run<'s>> {
    let mut runs = Vec::new();
    for (_, item) in items(&source.tree).into_iter().filter(|(_, item)| matches!(item, Item::Fn(_) | Item::Impl(_))) {
        let conditions = if let Item::Fn(function) = item { source.conditions(&function.attrs) } else { Vec::new() };
        Finder { source, survey, item, conditions, runs: &mut runs, edits }.visit_item(item);
    }
    runs
}

struct Finder<'s, 'f> {
    source: &'s SourceFile,
    survey: &'f Survey,
    item: &'s Item,
    conditions: Vec<String>,
    runs: &'f mut Vec<Run<'s>>,
    edits: &'f mut Edits,
}

impl Finder<'_, '_> {
    /// Tells whether it is a run.
    fn add(&mut self, expression: &Expr, position: Position) -> bool {
        let future = if position == Position::Future { Some(expression) } else { awaited(expression) };
        let Some(chain) = future.and_then(|it| Chain::read(self.source, self.survey, it)) else { return false };
        let (source, item, conditions) = (self.source, self.item, self.conditions.clone());
        self.runs.push(Run { source, chain, expression: expression.clone(), position, item, conditions });
        true
    }
}

impl Visit<'_> for Finder<'_, '_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let outer = self.conditions.len();
        let attributes = |input: syn::parse::ParseStream<'_>| {
            Ok((syn::Attribute::parse_outer(input)?, input.parse::<proc_macro2::TokenStream>()?).0)
        };
        let attributes = syn::parse::Parser::parse2(attributes, quote::ToTokens::to_token_stream(statement));
        self.conditions.extend(self.source.conditions(&attributes.unwrap_or_default()));
        let is_run = match statement {
            Stmt::Expr(expression, Some(_)) => self.add(expression, Position::Statement),
            Stmt::Local(syn::Local { pat: Pat::Ident(name), init: Some(init), .. }) => {
                self.add(&init.expr, Position::Value(Some(name.ident.to_string())))
            }
            _ => false,
        };
        if !is_run {
            visit::visit_stmt(self, statement);
        }
        self.conditions.truncate(outer);
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if builder_of(self.source, expression).is_some() {
            self.edits.to_do(
                range(expression).start,
                "this builder has not been ported, because it is not run in the same expression.\n\
                 Start the run with `cwt::main!(PATH)` or `cwt::Runner`; docs/porting-cucumber-rs.md lists the methods.",
            );
        } else if !self.add(expression, Position::Value(None)) && !self.add(expression, Position::Future) {
            visit::visit_expr(self, expression);
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_arguments(call).iter().for_each(|argument| self.visit_expr(argument));
    }
}

impl Run<'_> {
    fn start(&self) -> usize {
        range(&self.expression).start
    }

    /// The runs that are compiled into the same program, this one included.
    fn company<'a>(&'a self, all: &'a [&Run<'_>]) -> impl Iterator<Item = &'a Run<'a>> {
        let is_alternative = |other: &Run<'_>| {
            !self.conditions.is_empty() && !other.conditions.is_empty() && self.conditions != other.conditions
        };
        all.iter()
            .copied()
            .filter(move |other| self.source.shares_a_target_with(other.source) && !is_alternative(other))
    }

    fn closures(&self) -> Vec<String> {
        let given = ["before", "after"].map(|name| self.chain.option(name).and_then(|option| option.args.first()));
        let text = |closure: Option<&Expr>| closure.map(|it| quote::quote!(#it).to_string()).unwrap_or_default();
        given.into_iter().chain([self.chain.filter.as_ref()]).map(text).collect()
    }

    /// The error says why the run is left as it is, and what to do.
    fn replace(
        &self,
        all: &[&Run<'_>],
        package: &Package<'_>,
        survey: &Survey,
        edits: &mut Edits,
    ) -> Result<(), String> {
        let (source, chain) = (self.source, &self.chain);
        let is_known =
            |name: &syn::Ident| UNDERSTOOD.iter().chain(LEFT_OUT.iter().map(|it| &it.0)).any(|it| name == it);
        if let Some(option) = chain.options.iter().find(|option| !is_known(&option.method)) {
            return Err(format!(
                "cwt has no `{}`.\ndocs/porting-cucumber-rs.md says what takes its place.",
                option.method
            ));
        }
        let (margin, mut locals) = (source.margin_at(range(self.item).start), Locals(Bindings::default()));
        locals.visit_item(self.item);
        let mut hooks = Site { source, margin, conditions: &self.conditions, locals: &locals.0.0 }.hooks(chain)?;
        let module = self.module(survey);
        let differs = |other: &Run<'_>| other.closures() != self.closures() || other.chain.world != chain.world;
        if !hooks.is_empty() && (module.is_some() || self.company(all).any(differs)) {
            return Err("its hooks or its filter would apply to the program's other runs too.\n\
                        Put them and its steps in one module, and choose that with `cwt::Definitions::in_module`."
                .to_owned());
        }
        let moved: Vec<_> = hooks.iter().map(|hook| hook.moved.clone()).collect();
        if !self.company(all).next().is_some_and(|first| std::ptr::eq(first, self)) {
            hooks.clear();
        }
        let mut above: Vec<_> =
            self.linking(package).into_iter().chain(hooks.into_iter().map(|hook| hook.text)).collect();
        above.iter_mut().for_each(|item| *item += &format!("\n\n{margin}"));
        edits.insert(range(self.item).start, above.concat());

        let world = world_name(&chain.world);
        let is_here = |place: &Place| source.places.iter().any(|own| own.target == place.target);
        if module.is_none() && survey.steps.iter().any(|(other, place)| other != world && is_here(place)) {
            let message =
                format!("this run now sees the steps of the program's other Worlds, besides those of `{world}`.");
            edits.remark(
                self.start(),
                message + "\nIf their texts clash, keep them apart with `cwt::Definitions::in_module`.",
            );
        }

        let path = self.path();
        let definitions = module.map(|it| format!(".definitions(cwt::Definitions::in_module({}))", literal(&it)));
        // Under libtest the process's arguments are about the test functions, and not about scenarios.
        let choice = if self.is_in_test_function() { format!(".args([{path}])") } else { format!(".features({path})") };
        let runner = format!("cwt::Runner::new(){choice}{}.run()", definitions.as_deref().unwrap_or_default());
        match self.whole_main() {
            Some(main) => {
                let new = match definitions {
                    None => format!("cwt::main!({path});"),
                    Some(_) => source.function(margin, &["fn main() -> cwt::Outcome".to_owned()], &[runner]),
                };
                let docs =
                    main.attrs.iter().filter(|it| it.path().is_ident("doc")).map(|it| source.text_of(it).trim_end());
                let docs = docs.map(|line| line.replacen("///", "//", 1)).collect();
                let lines = [docs, source.comments_in(main, &moved), self.conditions.clone(), vec![new]].concat();
                edits.replace(range(main), lines.join(&format!("\n{margin}")));
            }
            None => self.replace_in_place(&runner, &moved, edits),
        }
        Ok(())
    }

    fn replace_in_place(&self, runner: &str, moved: &[Range<usize>], edits: &mut Edits) {
        let (source, exits) = (self.source, self.chain.exits);
        let checked = format!("assert!({runner}.is_success())");
        let new = match &self.position {
            Position::Future => format!("async {{ {} }}", if exits { &checked } else { runner }),
            _ if exits => checked,
            // A failed outcome panics when it is dropped, which is after any clean-up that follows.
            Position::Statement => format!("let _outcome = {runner}"),
            Position::Value(_) => runner.to_owned(),
        };
        let margin = format!("\n{}", source.margin_at(self.start()));
        let own_conditions = self.conditions.iter().filter(|it| source.text_of(&self.expression).starts_with(*it));
        let lines =
            [source.comments_in(&self.expression, moved), own_conditions.cloned().collect(), vec![new]].concat();
        edits.replace(range(&self.expression), lines.join(&margin));
        if let Position::Value(Some(name)) = &self.position {
            for words in tokens(self.item).windows(3).filter(|words| words[0].is(name) && words[1].is(".")) {
                if words[2].is("execution_has_failed") {
                    edits.replace(words[0].range.start..words[2].range.end, format!("!{name}.is_success"));
                } else if words[0].range.start > self.start() {
                    let message = format!(
                        "`{name}` is now a `cwt::Outcome`.\nUse `is_success()`, `scenarios(status)` or `exit()`."
                    );
                    edits.to_do(words[0].range.start, message);
                }
            }
        }
        if ["current_thread", "new_current_thread", "LocalSet"].iter().any(|it| source.text_of(self.item).contains(it))
            && tokens(self.item).iter().any(|word| word.text.starts_with("spawn"))
        {
            edits.to_do(
                self.start(),
                "the run blocks this thread, so the tasks that are spawned here will stand still.\n\
                 Spawn them in a `#[cwt::before_all]` hook or a `#[cwt::fixture(scope = run)]`.",
            );
        }
    }

    /// `main`, if it does nothing but this run.
    fn whole_main(&self) -> Option<&ItemFn> {
        let Item::Fn(main) = self.item else { return None };
        let is_ok = |statement: &Stmt| self.source.text_of(statement) == "Ok(())";
        let [Stmt::Expr(only, _), rest @ ..] = &main.block.stmts[..] else { return None };
        let is_the_run = range(only) == range(&self.expression)
            || matches!(only, Expr::MethodCall(call) if call.method == "block_on" && call.args.iter().any(|it| range(it).start == self.start()));
        let is_plain =
            |it: &syn::Attribute| ["main", "doc", "cfg", "allow", "expect"].contains(&&*last_name(it.path()));
        (main.sig.ident == "main" && is_the_run && rest.iter().all(is_ok) && main.attrs.iter().all(is_plain))
            .then_some(main)
    }

    fn is_in_test_function(&self) -> bool {
        matches!(self.item, Item::Fn(function) if function.attrs.iter().any(|it| last_name(it.path()) == "test"))
    }

    /// The features' path, as something that converts into a `String`.
    fn path(&self) -> String {
        let (path, text) = (&self.chain.path, self.source.text_of(&self.chain.path));
        let is_text =
            matches!(path, Expr::Macro(it) if ["concat", "env", "format"].contains(&&*last_name(&it.mac.path)));
        match is_text || string_value(path).is_some() {
            true => text.to_owned(),
            false => format!("AsRef::<std::path::Path>::as_ref(&{text}).to_string_lossy()"),
        }
    }

    /// Each World had its own steps. If the program has several, this is a module with only this World's.
    fn module(&self, survey: &Survey) -> Option<String> {
        let [place] = &self.source.places[..] else { return None };
        let steps = survey.steps.iter().filter(|(_, its)| its.target == place.target);
        let (own, others): (Vec<_>, Vec<_>) = steps.partition(|(world, _)| world == world_name(&self.chain.world));
        let shared = own.iter().map(|(_, place)| &place.module[..]).reduce(|shared, next| {
            &shared[..shared.iter().zip(next).take_while(|(one, other)| one == other).count()]
        })?;
        (!others.is_empty() && !others.iter().any(|(_, place)| place.module.starts_with(shared)))
            .then(|| shared.join("::"))
    }

    /// Rust links a crate only if the code names it, and the World's path may have been the only place that did.
    fn linking(&self, package: &Package<'_>) -> Option<String> {
        let first = self.chain.world.trim_start_matches(':').split(':').next()?;
        let import = imports(&self.source.tree).into_iter().find(|import| import.name() == first);
        let root = import.as_ref().map_or(first, |import| &import.path[0]);
        let is_own_library = package.metadata.name.replace('-', "_") == root;
        (package.has_crate(root) || is_own_library).then(|| format!("use {root} as _;"))
    }

    /// Settings hold for a whole package, so one that could hide a failure needs all its runs to agree.
    fn carry_options(&self, all: &[&Run<'_>], needs: &mut Needs, edits: &mut Edits) {
        let value = |run: &Run<'_>, name| run.chain.option(name).and_then(|option| number(option.args.first()?));
        let mut neighbours = all.iter().filter(|run| run.source.package == self.source.package);
        let do_retries_agree = neighbours.all(|run| value(run, "retries") == value(self, "retries"));
        for option in &self.chain.options {
            let name = option.method.to_string();
            let mut left_out =
                |advice: &str| edits.to_do(self.start(), format!("`{name}(…)` has been left out.\n{advice}"));
            match (&*name, option.args.first().and_then(number)) {
                ("max_concurrent_scenarios", Some(limit)) => {
                    needs.test_threads = Some(needs.test_threads.map_or(limit, |known| known.min(limit)));
                }
                ("max_concurrent_scenarios", None) if mentions(&option.args, "None") => {}
                ("max_concurrent_scenarios", None) => left_out("Set `test-threads` in .config/cwt.toml."),
                ("retries", Some(count)) if do_retries_agree => needs.retry = Some(count),
                ("retries", _) => left_out("Set `retry` in .config/cwt.toml, or tag the features `@retry(N)`."),
                ("fail_fast", _) => needs.fail_fast = true,
                _ => LEFT_OUT.iter().filter(|(method, _)| *method == name).for_each(|(_, advice)| left_out(advice)),
            }
            needs.tracing |= name.ends_with("init_tracing");
        }
        if self.chain.filter.is_some() {
            let message =
                "the filter is now a hook. A dry run calls no hook, so it also checks the scenarios that are left out.";
            edits.remark(self.start(), message);
        }
    }
}

/// The variables of a function, apart from those of its closures.
struct Locals(Bindings);

impl Visit<'_> for Locals {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.visit_pat_ident(binding);
    }

    fn visit_expr_closure(&mut self, _: &syn::ExprClosure) {}
}
