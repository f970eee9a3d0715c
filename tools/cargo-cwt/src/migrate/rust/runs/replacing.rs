//! Writes the code that takes a run's place: `cwt::main!` if `main` does nothing else, or else a `cwt::Runner`.

use syn::{Expr, Item, ItemFn, Stmt};

use super::callers::Callers;
use super::closures::{ClosurePorter, Role, is_never_true};
use super::command_line::RUNNER;
use super::glob;
use super::locals::Locals;
use super::made_steps::adds_step;
use super::options::is_setting;
use super::run::Run;
use crate::migrate::features::Features;
use crate::migrate::file::Edits;
use crate::migrate::packages::{Needs, Package};
use crate::migrate::rust::names::imports;
use crate::migrate::rust::survey::Survey;
use crate::migrate::rust::syntax::{last_name, range};

/// What the port of one run must know of the rest.
pub struct Context<'c> {
    pub package: &'c Package<'c>,
    pub survey: &'c Survey,
    pub features: &'c Features,
    pub callers: &'c Callers,
    pub all: &'c [&'c Run<'c>],
    /// The runs that read the same settings, this one included.
    pub neighbours: &'c [&'c Run<'c>],
}

impl Run<'_> {
    /// The error says why the run is left as it is, and what to do.
    pub(super) fn replace(&self, context: &Context<'_>, needs: &mut Needs) -> Result<Edits, String> {
        let builder = &self.chain.builder;
        let locals = Locals::of(self.item);
        // `cwt::main!` takes the place of all the code, so what is said about it is kept apart.
        let mut code = Edits::default();
        let mut edits = Edits::default();

        let has_closures = self.port_closures(context.survey, &mut code)?;
        let definitions = self.definitions(context, &locals, &mut code)?;
        let command_line = self.port_command_line(&locals, &mut code)?;
        let is_beside = |other: &&Run<'_>| {
            let mut both = [&self.chain.range, &other.chain.range];
            both.sort_by_key(|range| range.start);
            std::ptr::eq(other.item, self.item) && both[0] != both[1] && locals.are_in_one_block(both[0], both[1])
        };
        if command_line.has_runner && context.all.iter().any(is_beside) {
            return Err("it reads flags that the run beside it needs too, and only one runner can take a flag.\n\
                        Make them suites of one runner, and use its `take_value` and `take_flag`."
                .to_owned());
        }
        needs.regex |= command_line.needs_regex_crate;
        let names_world = definitions.is_some() || self.chain.option("before").or(self.chain.option("after")).is_some();
        let mut has_calls = has_closures || definitions.is_some();
        for option in builder.options.iter().filter(|option| !adds_step(option)) {
            let new = match &*option.method.to_string() {
                "after" | "before" => continue,
                "with_cli" => command_line.handed_on.clone(),
                "with_writer" => self.port_writer(option, &locals, &mut edits),
                _ => self.carry(option, context.neighbours, needs, &mut edits),
            };
            has_calls |= new.is_some();
            match new {
                Some(new) => code.replace(range(&option.dot_token).start..range(option).end, new),
                None => self.remove(option, &mut code),
            }
        }
        self.carry_tags(needs, &mut edits);
        if let Some(import) = self.linking(context.package).filter(|_| !names_world) {
            edits
                .insert(self.item_range.start, format!("{import}\n\n{}", self.source.margin_at(self.item_range.start)));
        }

        let main = self.whole_main();
        if let Some(main) = main.filter(|_| !has_calls) {
            edits.replace(range(main), self.heading(main, &[], format!("cwt::main!({});", self.path(false))));
            return Ok(edits);
        }
        match main {
            Some(main) => self.wrap_in_main(main, &mut edits),
            None => self.wrap_in_place(&mut edits),
        }
        let start = if command_line.has_runner { RUNNER } else { "cwt::Runner::new()" };
        let head = match builder.origin.is_empty() {
            true => start,
            false => {
                code.replace(builder.origin.clone(), start);
                ""
            }
        };
        self.port_ending(&(head.to_owned() + &definitions.unwrap_or_default()), context, &mut code);
        self.port_outcome(&locals, &mut code);
        // An insertion at the end of the run must come before what closes the code around it.
        code.append(edits);
        Ok(code)
    }

    /// Tells whether there are any. It also refuses a method that cwt has nothing for.
    fn port_closures(&self, survey: &Survey, edits: &mut Edits) -> Result<bool, String> {
        let mut closures = Vec::from_iter(self.chain.filter.iter().map(|filter| (Role::Filter, filter)));
        for option in &self.chain.builder.options {
            match &*option.method.to_string() {
                "before" => closures.extend(option.args.first().map(|it| (Role::Before, it))),
                "after" => closures.extend(option.args.first().map(|it| (Role::After, it))),
                name if name == "with_cli" || name == "with_writer" || is_setting(option) || adds_step(option) => {}
                name => {
                    let advice = "See \"Flags and builder methods\" in cwt's docs/porting-cucumber-rs.md.";
                    return Err(format!("cwt has no `{name}`.\n{advice}"));
                }
            }
        }
        for &(role, closure) in &closures {
            ClosurePorter { source: self.source, survey, world: &self.chain.builder.world, role }
                .port(closure, edits)?;
        }
        Ok(!closures.is_empty())
    }

    /// Replaces `.run(PATH)` or `.filter_run(PATH, …)`. `head` goes in front.
    fn port_ending(&self, head: &str, context: &Context<'_>, edits: &mut Edits) {
        let chain = &self.chain;
        let is_alone = self.in_same_program(context.all).count() == 1;
        let may_be_empty = chain.filter.as_ref().is_some_and(|filter| !is_alone || is_never_true(filter));
        let allowance = if may_be_empty { r#".default_args(["--allow-empty"])"# } else { "" };
        let choice = match context.callers.may_be_libtest {
            true => format!(".args([{}])", self.path(true)),
            false => format!(".features({})", self.path(false)),
        };
        let end = chain.filter.as_ref().map_or(chain.range.end, |filter| range(filter).start);
        let line = format!("\n{}", self.source.margin_at(chain.ending));
        let comments = self.source.comments_in(&self.expression, &[0..chain.ending, end..usize::MAX]);
        let comments: String = comments.iter().map(|comment| format!("{comment}{line}")).collect();
        let start = format!("{comments}{head}{allowance}{choice}");
        if chain.filter.is_none() {
            return edits.replace(chain.ending..end, start + ".run()");
        }
        edits.replace(chain.ending..end, start + ".filter(");
        edits.insert(chain.range.end, ".run()");
        let message = "`--tags` and `--name` used to replace this filter. They now choose among what it lets through.";
        if self
            .in_same_program(context.all)
            .find(|run| run.chain.filter.is_some())
            .is_some_and(|it| std::ptr::eq(it, self))
        {
            edits.remark(self.start(), message);
        }
    }

    fn wrap_in_place(&self, edits: &mut Edits) {
        let source = self.source;
        let (before, after) = self.wrapping(edits);
        let (whole, run) = (range(&self.expression), &self.chain.range);
        let conditions = self.conditions.iter().filter(|it| source.text_of(&self.expression).starts_with(*it));
        let comments = source.comments_in(&self.expression, std::slice::from_ref(run));
        let lines = [comments, conditions.cloned().collect(), vec![before.to_owned()]].concat();
        edits.replace(whole.start..run.start, lines.join(&format!("\n{}", source.margin_at(whole.start))));
        edits.replace(run.end..whole.end, after);
    }

    fn wrap_in_main(&self, main: &ItemFn, edits: &mut Edits) {
        let (whole, run) = (range(main), &self.chain.range);
        let margin = self.source.margin_at(whole.start);
        let opening = format!("fn main() -> cwt::Outcome {{\n{margin}{}", self.source.indent());
        edits.replace(whole.start..run.start, self.heading(main, std::slice::from_ref(run), opening));
        edits.replace(run.end..whole.end, format!("\n{margin}}}"));
    }

    /// `new`, after the conditions of `main` and those of its comments that are not in the ranges that are kept.
    fn heading(&self, main: &ItemFn, kept: &[std::ops::Range<usize>], new: String) -> String {
        let source = self.source;
        let docs = main.attrs.iter().filter(|it| it.path().is_ident("doc")).map(|it| source.text_of(it).trim_end());
        let docs = docs.map(|line| line.replacen("///", "//", 1)).collect();
        let lines = [docs, source.comments_in(main, kept), self.conditions.clone(), vec![new]].concat();
        lines.join(&format!("\n{}", source.margin_at(self.item_range.start)))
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

    /// The features' path, as something that converts into a `String`, or into an `OsString` for an argument.
    fn path(&self, is_argument: bool) -> String {
        let path = self.features();
        let text = self.source.text_of(path);
        if self.glob.is_some() {
            return glob::for_cwt(text, self.written_path().as_deref());
        }
        let is_text =
            matches!(path, Expr::Macro(it) if ["concat", "env", "format"].contains(&&*last_name(&it.mac.path)));
        if is_text || self.written_path().is_some() {
            return text.to_owned();
        }
        format!("AsRef::<std::path::Path>::as_ref(&{text}){}", if is_argument { "" } else { ".to_string_lossy()" })
    }

    /// Rust links a crate only if the code names it, and the World's path may have been the only place that did.
    fn linking(&self, package: &Package<'_>) -> Option<String> {
        let first = self.chain.builder.world.trim_start_matches(':').split(':').next()?;
        let import = imports(&self.source.tree).into_iter().find(|import| import.name() == first);
        let root = import.as_ref().map_or(first, |import| &import.path[0]);
        let is_own_library = package.metadata.name.replace('-', "_") == root;
        (package.has_crate(root) || is_own_library).then(|| format!("use {root} as _;"))
    }
}
