//! Reads `options.parser.features = Some(WALKER);`, whose glob took the place of the run's path.

use std::ops::Range;

use syn::Expr;

use super::chain::Chain;
use super::locals::{Locals, Variable};
use crate::migrate::rust::syntax::{called, in_some, range, string_value, tokens, unwrapped};

pub struct Glob {
    /// A literal or a name, so that it means the same where the run starts.
    pub pattern: Expr,
    /// The statements that only served to set it.
    pub spent: Vec<Range<usize>>,
}

impl Glob {
    /// `None` also means that it cannot be ported. The run is then refused for its use of `parser`.
    pub fn of(chain: &Chain, locals: &Locals) -> Option<Self> {
        let options = locals.named_by(chain.option("with_cli")?.args.first()?)?;
        let target = [&*options.name, ".", "parser", ".", "features"];
        let assignment = locals.assignments.iter().find(|it| {
            it.range.start >= options.range.end && tokens(&it.target).iter().map(|word| &*word.text).eq(target)
        })?;
        if assignment.range.end > chain.range.start || !locals.are_in_one_block(&options.range, &assignment.range) {
            return None;
        }
        let mut spent = vec![assignment.range.clone()];
        let mut walker = in_some(&assignment.value)?;
        if let Some(variable) = locals.named_by(walker) {
            spent.push(only_sets_features(variable, locals).then(|| variable.range.clone())?);
            walker = &variable.value;
        }
        let pattern = match unwrapped(walker)? {
            Expr::Call(call) if called(call)?.1 == "from_str" => call.args.first()?,
            Expr::MethodCall(call) if call.method == "parse" => &call.receiver,
            _ => return None,
        };
        let pattern = if let Expr::Reference(it) = pattern { &it.expr } else { pattern };
        // cwt's globs have no `{a,b}` and no `!`. One that is computed and has them finds nothing, which is an error.
        let is_plain = string_value(pattern).is_some_and(|text| !text.contains(['{', '!']));
        (is_plain || matches!(pattern, Expr::Path(_))).then(|| Self { pattern: pattern.clone(), spent })
    }

    pub fn is_set_at(&self, offset: usize) -> bool {
        self.spent.iter().any(|statement| statement.contains(&offset))
    }
}

fn only_sets_features(walker: &Variable, locals: &Locals) -> bool {
    let is_assigned = |at: usize| {
        let offset = locals.words[at].range.start;
        let assignment = locals.assignments.iter().find(|it| range(&it.value).contains(&offset));
        assignment.is_some_and(|it| tokens(&it.target).last().is_some_and(|word| word.is("features")))
    };
    locals.uses(walker).into_iter().all(is_assigned)
}

/// The code for a glob that finds the same files in cwt. To cucumber-rs, one with no `/` matched in every folder.
/// `value` is that of the `code`, if it is known.
pub fn for_cwt(code: &str, value: Option<&str>) -> String {
    let in_every_folder = format!(r#"format!("**/{{}}", {code})"#);
    match value {
        Some(value) if value.contains('/') => code.to_owned(),
        Some(_) => in_every_folder,
        None => format!("if {code}.contains('/') {{ {code}.to_string() }} else {{ {in_every_folder} }}"),
    }
}

/// The folder that holds all that it matches.
pub fn folder_of(pattern: &str) -> &str {
    let fixed = pattern.split(['*', '?', '[']).next().unwrap_or_default();
    fixed.rfind('/').map_or(".", |slash| &fixed[..slash])
}
