//! Writes the code that takes a run's place: `cwt::main!` if `main` does nothing else, or else a `cwt::Runner`.

use std::ops::Range;

use syn::{Expr, Item, ItemFn, Stmt};

use super::chain::world_name;
use super::hooks::{Site, locals};
use super::run::{Position, Run};
use crate::migrate::file::Edits;
use crate::migrate::packages::Package;
use crate::migrate::rust::names::imports;
use crate::migrate::rust::source_file::Place;
use crate::migrate::rust::survey::Survey;
use crate::migrate::rust::syntax::{last_name, literal, range, string_value, tokens};

impl Run<'_> {
    fn closures(&self) -> Vec<String> {
        let given = ["before", "after"].map(|name| self.chain.option(name).and_then(|option| option.args.first()));
        let text = |closure: Option<&Expr>| closure.map(|it| quote::quote!(#it).to_string()).unwrap_or_default();
        given.into_iter().chain([self.chain.filter.as_ref()]).map(text).collect()
    }

    /// The error says why the run is left as it is, and what to do.
    pub(super) fn replace(
        &self,
        all: &[&Run<'_>],
        package: &Package<'_>,
        survey: &Survey,
        edits: &mut Edits,
    ) -> Result<(), String> {
        let source = self.source;
        let chain = &self.chain;
        if let Some(name) = self.unknown_option() {
            return Err(format!(
                "cwt has no `{name}`.\nSee \"Flags and builder methods\" in cwt's docs/porting-cucumber-rs.md."
            ));
        }
        let margin = source.margin_at(self.item_range.start);
        let mut hooks =
            Site { source, margin, conditions: &self.conditions, locals: &locals(self.item) }.hooks(chain)?;
        let module = self.module(survey);
        let differs = |other: &Run<'_>| other.closures() != self.closures() || other.chain.world != chain.world;
        if !hooks.is_empty() && (module.is_some() || self.in_same_program(all).any(differs)) {
            return Err("its hooks or its filter would apply to the program's other runs too.\n\
                        Put them and its steps in one module, and choose that with `cwt::Definitions::in_module`."
                .to_owned());
        }
        let moved: Vec<_> = hooks.iter().map(|hook| hook.moved.clone()).collect();
        if !self.in_same_program(all).next().is_some_and(|first| std::ptr::eq(first, self)) {
            hooks.clear();
        }
        let mut above: Vec<_> =
            self.linking(package).into_iter().chain(hooks.into_iter().map(|hook| hook.text)).collect();
        above.iter_mut().for_each(|item| *item += &format!("\n\n{margin}"));
        edits.insert(self.item_range.start, above.concat());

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
        let source = self.source;
        let exits = self.chain.exits;
        let code = &source.text()[self.item_range.clone()];
        let checked = format!("assert!({runner}.is_success())");
        // `process::exit` drops nothing, so an unread failure would be lost. A function of the file may call it.
        let may_exit = source.text().match_indices("exit(").any(|(at, _)| !source.text()[..at].ends_with('_'));
        let new = match &self.position {
            Position::Future => format!("async {{ {} }}", if exits { &checked } else { runner }),
            _ if exits => checked,
            Position::Statement if may_exit => {
                let message = "a failed run now panics here, before any clean-up below, so that `exit` cannot hide it.";
                edits.remark(self.start(), message);
                checked
            }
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
            if may_exit && !exits && !code.contains("execution_has_failed") {
                let message = format!("`exit` would hide a failed run.\nEnd with `{name}.exit()`.");
                edits.leave_to_user(self.start(), message);
            }
            for words in tokens(self.item).windows(3).filter(|words| words[0].is(name) && words[1].is(".")) {
                if words[2].is("execution_has_failed") {
                    edits.replace(words[0].range.start..words[2].range.end, format!("!{name}.is_success"));
                } else if words[0].range.start > self.start() {
                    let message = format!(
                        "`{name}` is now a `cwt::Outcome`.\nUse `is_success()`, `scenarios(status)` or `exit()`."
                    );
                    edits.leave_to_user(words[0].range.start, message);
                }
            }
        }

        if (code.contains("current_thread") || code.contains("LocalSet")) && code.contains("spawn") {
            edits.leave_to_user(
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
        let path = &self.chain.path;
        let text = self.source.text_of(&self.chain.path);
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
}
