//! Reads `main!(…)` and `Runner::new()…run()`.

use cwt_project::features::path_in_memory;
use cwt_project::records::SuiteRecord;
use proc_macro2::{Delimiter, Group, TokenTree};

use super::Scope;

/// Stands for `module_path!()` in a suite's module, since a file does not know its own.
pub const MODULE_PATH: &str = "$module";

pub struct Runner {
    pub scope: Scope,
    pub suites: Vec<SuiteRecord>,
    /// Whether the source says all. Otherwise only a run can tell.
    pub is_exact: bool,
    /// Whether `args` has a list in place of the command line, which then cannot choose scenarios.
    pub has_fixed_arguments: bool,
}

impl Runner {
    pub fn of_main_macro(arguments: &Group, scope: &Scope) -> Self {
        let paths: Vec<_> = split(arguments).iter().map(|argument| string(argument)).collect();
        Self {
            scope: Scope { function: Some("main".to_owned()), ..scope.clone() },
            is_exact: paths.iter().all(Option::is_some),
            suites: vec![SuiteRecord { features: paths.into_iter().flatten().collect(), ..SuiteRecord::default() }],
            has_fixed_arguments: false,
        }
    }

    pub fn is_in_main(&self) -> bool {
        self.scope.function.as_deref() == Some("main")
    }

    /// `None` unless the tokens start with `Runner::new()`.
    pub fn of_calls(tokens: &[TokenTree], scope: &Scope) -> Option<Self> {
        let [TokenTree::Ident(kind), _, _, TokenTree::Ident(new), TokenTree::Group(_), calls @ ..] = tokens else {
            return None;
        };
        if kind != "Runner" || new != "new" {
            return None;
        }
        let mut runner = Self { scope: scope.clone(), suites: Vec::new(), is_exact: true, has_fixed_arguments: false };
        let mut own = SuiteRecord::default();
        // A runner that is kept in a variable may be told more later.
        runner.is_exact &= runner.follow(calls, &mut own).is_some_and(|last| last == "run");
        for suite in &mut runner.suites {
            suite.module = suite.module.take().or_else(|| own.module.clone());
            suite.is_computed |= own.is_computed;
            if suite.features.is_empty() {
                suite.features.clone_from(&own.features);
            }
        }
        // `Definitions::all()` has overridden the runner's module, and is no module itself.
        let mut suites = if runner.suites.is_empty() { vec![own] } else { runner.suites };
        suites.iter_mut().for_each(|suite| _ = suite.module.take_if(|module| module.is_empty()));
        Some(Self { suites, ..runner })
    }

    /// Applies a chain of calls up to `run`, and gives the name of the last. Gives nothing if one cannot be read.
    fn follow(&mut self, mut calls: &[TokenTree], suite: &mut SuiteRecord) -> Option<String> {
        let mut last = String::new();
        while let [TokenTree::Punct(dot), TokenTree::Ident(method), TokenTree::Group(arguments), rest @ ..] = calls
            && dot.as_char() == '.'
            && last != "run"
        {
            (last, calls) = (method.to_string(), rest);
            let argument = split(arguments).into_iter().next().unwrap_or_default();
            match &*last {
                "features" => suite.features.push(string(&argument)?),
                "args" => {
                    if let [TokenTree::Group(list)] | [_, TokenTree::Group(list)] | [_, _, TokenTree::Group(list)] =
                        &argument[..]
                        && list.delimiter() == Delimiter::Bracket
                    {
                        self.has_fixed_arguments = true;
                        let words = split(list).iter().map(|word| string(word)).collect::<Option<Vec<_>>>()?;
                        suite.features.extend(words.into_iter().take_while(|word| !word.starts_with('-')));
                    }
                }
                "definitions" => match (call_of("all", &argument), call_of("in_module", &argument)) {
                    (Some((_, [])), _) => suite.module = Some(String::new()),
                    (_, Some((module, []))) => suite.module = Some(module?),
                    _ => {
                        suite.is_computed = true;
                        // A function may still give just one module's, which a run will tell.
                        self.is_exact = false;
                    }
                },
                "filter" => suite.is_computed = true,
                // Its name does not matter here, since no file has it.
                "text" => suite.features.extend(path_in_memory("text")),
                "suite" => {
                    let (name, calls) = call_of("new", &argument)?;
                    let mut inner = SuiteRecord { name: name?, ..SuiteRecord::default() };
                    self.follow(calls, &mut inner)?;
                    self.suites.push(inner);
                }
                _ => {}
            }
        }
        Some(last)
    }
}

/// If the tokens start with a call of `path::function`: its first argument as a string, and the tokens after it.
fn call_of<'t>(function: &str, tokens: &'t [TokenTree]) -> Option<(Option<String>, &'t [TokenTree])> {
    let at = tokens.iter().position(|token| matches!(token, TokenTree::Group(_)))?;
    let [.., TokenTree::Ident(name), TokenTree::Group(arguments)] = &tokens[..=at] else { return None };
    (name == function).then(|| (split(arguments).first().and_then(|first| string(first)), &tokens[at + 1..]))
}

fn split(arguments: &Group) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<_> = arguments.stream().into_iter().collect();
    let parts = tokens.split(|token| matches!(token, TokenTree::Punct(comma) if comma.as_char() == ','));
    parts.filter(|part| !part.is_empty()).map(<[_]>::to_vec).collect()
}

/// The value of a literal, or of the macros that paths are usually built with.
fn string(tokens: &[TokenTree]) -> Option<String> {
    match tokens {
        [literal @ TokenTree::Literal(_)] => Some(syn::parse2::<syn::LitStr>(literal.clone().into()).ok()?.value()),
        [.., TokenTree::Ident(name), TokenTree::Punct(_), TokenTree::Group(arguments)] => {
            let joined = split(arguments).iter().map(|part| string(part)).collect::<Option<String>>()?;
            match &*name.to_string() {
                "concat" => Some(joined),
                "env" if joined == "CARGO_MANIFEST_DIR" => Some(".".to_owned()),
                "module_path" => Some(MODULE_PATH.to_owned()),
                _ => None,
            }
        }
        _ => None,
    }
}
