//! Reads the expression that starts a run of cucumber-rs, such as `World::cucumber().fail_fast().run("features")`.

use std::collections::HashMap;
use std::ops::Range;

use syn::{Expr, ExprCall, ExprLit, ExprMethodCall, Lit};

use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::survey::Survey;
use crate::migrate::rust::syntax::{in_some, last_name, only_expression, range};

const ENDINGS: [&str; 4] = ["filter_run", "filter_run_and_exit", "run", "run_and_exit"];

#[derive(Clone)]
pub struct Builder {
    /// The World's path, as it is written.
    pub world: String,
    /// Where `World::cucumber()` is. It is empty for `World::run(…)`.
    pub origin: Range<usize>,
    /// The methods that are called on it, in any statement.
    pub options: Vec<ExprMethodCall>,
    pub is_in_variable: bool,
}

impl Builder {
    pub fn read(source: &SourceFile, expression: &Expr, variables: &HashMap<String, Self>) -> Option<Self> {
        match expression {
            Expr::Call(call) if call.args.is_empty() => {
                let (world, _) = associated(source, call).filter(|(_, method)| method == "cucumber")?;
                Some(Self { world, origin: range(call), options: Vec::new(), is_in_variable: false })
            }
            Expr::MethodCall(call) if !ENDINGS.iter().any(|it| call.method == it) => {
                let mut builder = Self::read(source, &call.receiver, variables)?;
                builder.options.push(call.clone());
                Some(builder)
            }
            Expr::Path(name) => variables.get(&name.path.get_ident()?.to_string()).cloned(),
            _ => None,
        }
    }
}

pub struct Chain {
    pub builder: Builder,
    /// The whole future.
    pub range: Range<usize>,
    /// Where `.run(…)` or `World::run(…)` starts.
    pub ending: usize,
    pub path: Expr,
    pub filter: Option<Expr>,
    /// Whether a failed run panics. If not, the result is the writer.
    pub exits: bool,
}

impl Chain {
    pub fn read(
        source: &SourceFile,
        survey: &Survey,
        expression: &Expr,
        variables: &HashMap<String, Builder>,
    ) -> Option<Self> {
        let (builder, ending, arguments, exits) = match expression {
            Expr::Call(call) => {
                let (world, method) = associated(source, call).filter(|(_, it)| ENDINGS.contains(&&**it))?;
                let name = world_name(&world);
                if !survey.worlds.contains(name) || survey.function(source, Some(name), &method).is_some() {
                    return None;
                }
                let start = range(call).start;
                let builder = Builder { world, origin: start..start, options: Vec::new(), is_in_variable: false };
                (builder, start, &call.args, true)
            }
            Expr::MethodCall(last) if ENDINGS.iter().any(|it| last.method == it) => {
                let builder = Builder::read(source, &last.receiver, variables)?;
                (builder, range(&last.dot_token).start, &last.args, last.method.to_string().ends_with("_and_exit"))
            }
            _ => return None,
        };
        let path = arguments.first()?.clone();
        Some(Self { builder, range: range(expression), ending, path, filter: arguments.get(1).cloned(), exits })
    }

    pub fn option(&self, name: &str) -> Option<&ExprMethodCall> {
        self.builder.options.iter().rfind(|option| option.method == name)
    }
}

fn world_name(path: &str) -> &str {
    let path = path.split('<').next().unwrap_or(path).trim_end_matches(':');
    path.rsplit("::").next().unwrap_or(path)
}

/// The type and the function of `Type::function(…)` or `<Type as Trait>::function(…)`.
fn associated(source: &SourceFile, call: &ExprCall) -> Option<(String, String)> {
    let Expr::Path(function) = &*call.func else { return None };
    let owner = match &function.qself {
        Some(qualified) => range(&qualified.ty),
        None => range(function).start..range(function.path.segments.iter().rev().nth(1)?).end,
    };
    Some((source.text()[owner].to_owned(), last_name(&function.path)))
}

/// The future that this expression waits for.
pub fn awaited(expression: &Expr) -> Option<&Expr> {
    let future = match expression {
        Expr::Await(it) => return Some(&it.base),
        Expr::Call(call) if matches!(&*call.func, Expr::Path(it) if last_name(&it.path) == "block_on") => {
            call.args.first()?
        }
        _ => return None,
    };
    match future {
        Expr::Async(inner) => awaited(only_expression(&inner.block)?),
        _ => Some(future),
    }
}

/// The number in `3` or `Some(3)`.
pub fn number(expression: &Expr) -> Option<i64> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        _ => number(in_some(expression)?),
    }
}
