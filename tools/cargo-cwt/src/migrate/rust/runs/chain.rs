//! Reads the expression that starts a run of cucumber-rs, such as `World::cucumber().fail_fast().run("features")`.

use syn::{Expr, ExprCall, ExprLit, ExprMethodCall, Lit};

use crate::migrate::rust::source_file::SourceFile;
use crate::migrate::rust::survey::Survey;
use crate::migrate::rust::syntax::{last_name, only_expression, range};

pub struct Chain {
    /// The World's path, as it is written.
    pub world: String,
    pub options: Vec<ExprMethodCall>,
    pub path: Expr,
    pub filter: Option<Expr>,
    /// Whether a failed run panics. If not, the result is the writer.
    pub exits: bool,
}

impl Chain {
    pub fn read(source: &SourceFile, survey: &Survey, expression: &Expr) -> Option<Self> {
        let (world, options, arguments, exits) = match expression {
            Expr::Call(call) => {
                let (world, method) = associated(source, call)?;
                let name = world_name(&world);
                let is_the_traits =
                    survey.worlds.contains(name) && survey.function(source, Some(name), &method).is_none();
                (is_the_traits && (method == "run" || method == "filter_run")).then_some((
                    world,
                    vec![],
                    &call.args,
                    true,
                ))?
            }
            Expr::MethodCall(last) => {
                let method = last.method.to_string();
                let stem = method.trim_end_matches("_and_exit");
                let mut options = Vec::new();
                let mut receiver = &*last.receiver;
                while let Expr::MethodCall(option) = receiver {
                    options.insert(0, option.clone());
                    receiver = &option.receiver;
                }
                let world = builder_of(source, receiver).filter(|_| stem == "run" || stem == "filter_run")?;
                (world, options, &last.args, stem != method)
            }
            _ => return None,
        };
        Some(Self { world, options, path: arguments.first()?.clone(), filter: arguments.get(1).cloned(), exits })
    }

    pub fn option(&self, name: &str) -> Option<&ExprMethodCall> {
        self.options.iter().rfind(|option| option.method == name)
    }
}

/// The World of `World::cucumber()`.
pub fn builder_of(source: &SourceFile, expression: &Expr) -> Option<String> {
    let Expr::Call(call) = expression else { return None };
    associated(source, call).filter(|(_, method)| method == "cucumber" && call.args.is_empty()).map(|(world, _)| world)
}

pub fn world_name(path: &str) -> &str {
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
        Expr::Call(call) if matches!(&*call.func, Expr::Path(it) if it.path.is_ident("Some")) => {
            number(call.args.first()?)
        }
        _ => None,
    }
}
