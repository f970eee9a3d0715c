//! Ports `let options = cli::Opts::parsed();`. Each field that the code uses becomes a variable, whose value is taken
//! off the runner's arguments. What `with_cli` passed on is given back as default arguments.

use std::collections::BTreeSet;

use syn::visit::{self, Visit};
use syn::{Expr, ExprCall, Pat};

use super::locals::{Locals, Variable};
use super::own_flags;
use super::run::Run;
use crate::migrate::file::Edits;
use crate::migrate::rust::syntax::{Token, called, macro_statements, range};

pub const RUNNER: &str = "cwt_runner";

#[derive(Default)]
pub struct CommandLine {
    /// Whether there is a variable named [`RUNNER`], with which the run must go on.
    pub has_runner: bool,
    /// What takes the place of `with_cli(…)`.
    pub handed_on: Option<String>,
    pub needs_regex_crate: bool,
}

impl Run<'_> {
    /// The error says why the run is left as it is, and what to do.
    pub(super) fn port_command_line(&self, locals: &Locals, edits: &mut Edits) -> Result<CommandLine, String> {
        self.try_command_line(locals, edits).ok_or_else(|| {
            "it sets up cucumber-rs's command line in a way that cwt has no match for.\n\
             Take flags of your own with `Runner::take_value` and `take_flag`, and set cwt's with `default_args`."
                .to_owned()
        })
    }

    fn try_command_line(&self, locals: &Locals, edits: &mut Edits) -> Option<CommandLine> {
        let given = match self.chain.option("with_cli").and_then(|option| option.args.first()) {
            Some(options) if !is_parsing(options) => Some(locals.named_by(options).filter(|it| is_parsing(&it.value))?),
            _ => None,
        };
        let is_given = |variable: &Variable| given.is_some_and(|given| std::ptr::eq(given, variable));
        let mut ported = CommandLine::default();
        for variable in locals.variables.iter().filter(|it| is_parsing(&it.value) && it.range.end <= self.start()) {
            if !is_given(variable) && locals.uses(variable).into_iter().any(|at| is_handed_over(&locals.words, at)) {
                // It is another run's.
                continue;
            }
            let fields = self.used_fields(variable, locals, edits)?;
            if fields.is_empty() {
                edits.remove(self.source.text(), variable.range.clone());
                continue;
            }
            let is_choosing = fields.iter().any(|field| field.ends_with("_filter"));
            // A flag can be taken only once.
            if ported.has_runner || (is_choosing && !self.can_take_choice(is_given(variable))) {
                return None;
            }
            ported = self.take_fields(variable, fields, edits)?;
        }
        for statement in self.glob.iter().flat_map(|glob| &glob.spent) {
            edits.remove(self.source.text(), statement.clone());
        }
        Some(ported)
    }

    /// Whether the run chooses the same scenarios once `--tags` and `--name` have been taken off its arguments.
    fn can_take_choice(&self, is_given_back: bool) -> bool {
        match is_given_back {
            // They replaced any filter.
            true => self.chain.filter.is_none() && self.tags.is_none(),
            // Any other run read them itself.
            false => self.chain.option("with_default_cli").is_some(),
        }
    }

    /// Renames each `options.field` to `options_field`. `None` means that the code uses the options as a whole.
    fn used_fields<'l>(&self, options: &Variable, locals: &'l Locals, edits: &mut Edits) -> Option<BTreeSet<&'l str>> {
        let mut fields = BTreeSet::new();
        for at in locals.uses(options) {
            let words = &locals.words[at..];
            let sets_glob = self.glob.as_ref().is_some_and(|glob| glob.is_set_at(words[0].range.start));
            if sets_glob || is_handed_over(&locals.words, at) {
                continue;
            }
            if !words[1].is(".") {
                return None;
            }
            fields.insert(&*words[2].text);
            edits.replace(words[0].range.end..words[2].range.start, "_");
        }
        Some(fields)
    }

    /// Writes the runner, and a variable for each field, in place of the options.
    fn take_fields(&self, variable: &Variable, fields: BTreeSet<&str>, edits: &mut Edits) -> Option<CommandLine> {
        let name = &variable.name;
        let mut ported = CommandLine { has_runner: true, ..CommandLine::default() };
        let mut lines = vec![format!("let mut {RUNNER} = cwt::Runner::new();")];
        for field in fields {
            let take = |long, short| format!(r#"{RUNNER}.take_value("{long}").or({RUNNER}.take_value("{short}"))"#);
            let (value, flag) = match field {
                "custom" => (own_flags::port(self.source, variable, edits)?, None),
                "re_filter" => {
                    ported.needs_regex_crate = true;
                    (take("--name", "-n") + r#".map(|it| regex::Regex::new(&it).expect("bad --name"))"#, Some("--name"))
                }
                "tags_filter" => {
                    TagPorter { edits }.visit_item(self.item);
                    (take("--tags", "-t"), Some("--tags"))
                }
                _ => return None,
            };
            let mutable = if is_mutable(variable) && flag.is_some() { "mut " } else { "" };
            lines.push(format!("let {mutable}{name}_{field} = {value};"));
            if let Some(flag) = flag {
                let call = format!(r#".default_args({name}_{field}.iter().map(|it| format!("{flag}={{it}}")))"#);
                *ported.handed_on.get_or_insert_default() += &call;
            }
        }
        let line = format!("\n{}", self.source.margin_at(variable.range.start));
        edits.replace(variable.range.clone(), lines.join(&line));
        Some(ported)
    }
}

/// Whether the word at this position is the argument of `with_cli`.
fn is_handed_over(words: &[Token], at: usize) -> bool {
    words[at - 2].is("with_cli") && words[at + 1].is(")")
}

fn is_parsing(expression: &Expr) -> bool {
    matches!(expression, Expr::Call(call) if called(call) == Some(("Opts".into(), "parsed".into())))
}

fn is_mutable(variable: &Variable) -> bool {
    let pattern = if let Pat::Type(typed) = &variable.statement.pat { &*typed.pat } else { &variable.statement.pat };
    matches!(pattern, Pat::Ident(it) if it.mutability.is_some())
}

/// Makes the code that builds a `TagOperation` build the text of a tag expression.
struct TagPorter<'p> {
    edits: &'p mut Edits,
}

impl Visit<'_> for TagPorter<'_> {
    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_statements(call).iter().for_each(|statement| self.visit_stmt(statement));
    }

    fn visit_expr_call(&mut self, call: &ExprCall) {
        let form = match called(call).filter(|(owner, _)| owner == "TagOperation").as_ref().map(|it| &*it.1) {
            Some("And") => "({}) and ({})",
            Some("Or") => "({}) or ({})",
            Some("Not") => "not ({})",
            Some("Tag") => "@{}",
            _ => return visit::visit_expr_call(self, call),
        };
        let opening = call.paren_token.span.open().byte_range();
        self.edits.replace(range(&call.func).start..opening.end, format!(r#"format!("{form}", "#));
        for argument in &call.args {
            let inner = match argument {
                Expr::Call(it) if called(it) == Some(("Box".into(), "new".into())) => it.args.first(),
                Expr::MethodCall(it) if ["into", "to_owned", "to_string"].iter().any(|name| it.method == name) => {
                    Some(&*it.receiver)
                }
                _ => None,
            };
            if let Some(inner) = inner {
                self.edits.replace(range(argument).start..range(inner).start, "");
                self.edits.replace(range(inner).end..range(argument).end, "");
            }
            self.visit_expr(inner.unwrap_or(argument));
        }
    }
}
