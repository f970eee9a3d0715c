//! Chooses a run's definitions: those of its World, and the steps that were added to its builder.

use syn::{Expr, ExprMethodCall, Pat, PatIdent};

use super::locals::Locals;
use super::replacing::Context;
use super::run::Run;
use crate::migrate::file::Edits;
use crate::migrate::rust::syntax::range;

const VARIABLE: &str = "cwt_definitions";

pub fn adds_step(option: &ExprMethodCall) -> bool {
    ["given", "then", "when"].iter().any(|keyword| option.method == keyword)
}

impl Run<'_> {
    /// The call that chooses them, if the linked ones will not do. The error says why the run is left as it is.
    pub(super) fn definitions(
        &self,
        context: &Context<'_>,
        locals: &Locals,
        edits: &mut Edits,
    ) -> Result<Option<String>, String> {
        let builder = &self.chain.builder;
        let mut definitions = format!("cwt::Definitions::for_state::<{}>()", builder.world);
        let added: Vec<_> = builder.options.iter().filter(|option| adds_step(option)).collect();
        if added.is_empty() {
            return Ok(context.survey.has_several_worlds(self.source).then(|| format!(".definitions({definitions})")));
        }
        if context.features.steps.iter().any(|it| it.step.doc_string.is_some()) {
            edits.leave_to_user(
                self.start(),
                "the features have not been checked for the steps that this run adds.\n\
                 Check the indentation of their doc strings against \"Values that differ\" in cwt's docs/porting-cucumber-rs.md.",
            );
        }
        let refusal = || {
            "it adds steps to its builder in a way that cannot be followed.\n\
             Add them with `cwt::Definitions::given`, `when` and `then`."
                .to_owned()
        };
        let mut assignments = 0;
        for option in added {
            let call = self.step_call(option).ok_or_else(refusal)?;
            if !builder.is_in_variable || range(option).start == builder.origin.start {
                definitions += &call;
                self.remove(option, edits);
                continue;
            }
            // Only `builder = builder.given(…);` is known to run exactly when its replacement does.
            let assignment = format!("{0} = {0}", self.source.text_of(&option.receiver));
            let end = range(&option.receiver).end;
            let start = self.source.text()[..end].strip_suffix(&assignment).ok_or_else(refusal)?.len();
            if !self.source.text()[range(option).end..].starts_with(';') {
                return Err(refusal());
            }
            edits.replace(start..range(option).end, format!("{VARIABLE} = {VARIABLE}{call}"));
            assignments += 1;
        }
        if builder.is_in_variable {
            let first =
                locals.variables.iter().rfind(|it| it.range.contains(&builder.origin.start)).ok_or_else(refusal)?;
            let mutable = if assignments > 0 { "mut " } else { "" };
            let margin = self.source.margin_at(first.range.start);
            edits.insert(first.range.start, format!("let {mutable}{VARIABLE} = {definitions};\n{margin}"));
            // The builder's variable need not be `mut` once nothing is assigned to it.
            let all = locals.uses(first).into_iter().filter(|at| locals.words[at + 1].is("=")).count();
            if let Pat::Ident(PatIdent { mutability: Some(word), .. }) = &first.statement.pat
                && all == assignments
            {
                edits.remove(self.source.text(), range(word));
            }
            definitions = VARIABLE.to_owned();
        }
        Ok(Some(format!(".definitions({definitions})")))
    }

    fn step_call(&self, option: &ExprMethodCall) -> Option<String> {
        let [regex, function @ Expr::Path(_)] = option.args.iter().collect::<Vec<_>>()[..] else { return None };
        // A pattern is a regex only if it starts with `^`, and cucumber-rs searched the whole text.
        let pattern = format!(r#"&format!("^.*?(?:{{}})", {})"#, self.source.text_of(regex));
        let call = format!("cwt::block_on({}(world, step.clone()))", self.source.text_of(function));
        let parameters = format!("world: &mut {}, step: &cwt::Step, _: &[String]", self.chain.builder.world);
        Some(format!(".{}({pattern}, |{parameters}| {call})", option.method))
    }
}
