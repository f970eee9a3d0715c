//! What the attributes say about steps, hooks and parameter types.
//!
//! This is plain data with no function bodies, so a tool that links no steps can make it too.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::type_key::TypeKey;

/// The keyword that a definition is declared for, or that a step has or inherits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Keyword {
    /// `Given`
    Given,
    /// `When`
    When,
    /// `Then`
    Then,
}

/// Where an attribute is written. Link order is not stable, so definitions are sorted by this.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// `file!()`
    pub file: &'static str,
    /// `line!()`
    pub line: u32,
    /// `module_path!()`
    pub module: &'static str,
}

impl Place {
    /// Whether this is in `module` or in a module inside it.
    pub fn is_in(&self, module: &str) -> bool {
        self.module.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// What steps, hooks and fixtures have in common.
#[derive(Debug, Clone, Copy)]
pub struct Function {
    /// The function's name.
    pub name: &'static str,
    /// Where its attribute is.
    pub place: Place,
}

impl Function {
    /// Whether it was made at run time. Only an attribute knows its module.
    pub fn is_closure(&self) -> bool {
        self.place.module.is_empty()
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_closure() {
            true => write!(f, "the closure at {}", self.place),
            false => write!(f, "`{}` at {}", self.name, self.place),
        }
    }
}

/// Tells functions apart. Names would not do, since a macro may make many functions of one name in one place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FunctionId {
    /// The type of a function that is linked into this program.
    Linked(TypeKey),
    /// A number given to a function that is only described.
    Described(usize),
}

/// What a step's text is matched against.
#[derive(Debug, Clone, Copy)]
pub struct Pattern {
    /// The pattern as it is written.
    pub source: &'static str,
    /// Whether it is a regex, and not a Cucumber Expression.
    pub is_regex: bool,
    /// See [`cwt_patterns::PatternSummary::skeleton`].
    pub skeleton: &'static str,
    /// See [`cwt_patterns::PatternSummary::variants`].
    pub variants: &'static [&'static str],
    /// The parameter types that an expression names.
    pub parameters: &'static [&'static str],
}

/// `#[given]`, `#[when]`, `#[then]` or `#[step]`.
#[derive(Debug, Clone, Copy)]
pub struct StepDefinition {
    /// The attribute; nothing for `#[step]`.
    pub keyword: Option<Keyword>,
    /// The pattern.
    pub pattern: Pattern,
    /// The function.
    pub function: Function,
    /// The function's identity, which its stacked attributes share.
    pub function_id: FunctionId,
    /// `within = SECONDS`: for how long the step is called again while it fails.
    pub within: Option<Duration>,
    /// The doc comment.
    pub doc: &'static str,
    /// The type of each parameter, as it is written.
    pub signature: &'static [&'static str],
    /// What it is meant to check, where it answers a `Then`.
    pub checking: &'static Checking,
}

/// What a function takes from its step, and which of that is meant to make it fail.
#[derive(Debug)]
pub struct Checking {
    /// `unchecked`: the function is not meant to fail at all.
    pub is_unchecked: bool,
    /// `unchecked(x, y)`
    pub unchecked: &'static [&'static str],
    /// Whether the function's body is empty, or just `Ok(())`.
    pub has_empty_body: bool,
    /// The name of the parameter that takes each capture.
    pub captures: &'static [&'static str],
    /// The name of the one that takes the table.
    pub table: Option<&'static str>,
    /// The name of the one that takes the doc string.
    pub doc_string: Option<&'static str>,
}

impl Checking {
    /// That of a function which answers no `Then`, or of which nothing is known.
    pub const NONE: Self = Self {
        is_unchecked: false,
        unchecked: &[],
        has_empty_body: false,
        captures: &[],
        table: None,
        doc_string: None,
    };

    /// Whether the parameter with this name is not meant to make the function fail.
    pub fn excuses(&self, name: &str) -> bool {
        self.is_unchecked || name == "_" || self.unchecked.contains(&name)
    }
}

/// A definition's place, pattern, attribute and function name. The steps of one macro call share their place.
pub type SourceKey = (Place, &'static str, &'static str, &'static str);

impl StepDefinition {
    /// Orders definitions by where they are written, and those in one place by what they say.
    pub fn source_order(&self, other: &Self) -> Ordering {
        let own = &self.function.place;
        let its = &other.function.place;
        // Every run sorts all the steps, unoptimized, and two in one file nearly always share the bytes of its name.
        if std::ptr::eq(own.file, its.file) && own.line != its.line {
            return if own.line < its.line { Ordering::Less } else { Ordering::Greater };
        }
        self.source_key().cmp(&other.source_key())
    }

    /// What tells it from the other definitions, and gives the [`source_order`](Self::source_order).
    pub fn source_key(&self) -> SourceKey {
        (self.function.place, self.pattern.source, self.attribute(), self.function.name)
    }

    /// Whether a step that it answers is a `Then`, given the keyword that the step has or inherits. A `*` has none.
    pub fn answers_then(&self, keyword: Option<Keyword>) -> bool {
        matches!((keyword, self.keyword), (Some(Keyword::Then), _) | (None, Some(Keyword::Then)))
    }

    /// The warning for a `#[then]` with an empty body, unless it says that this is meant.
    pub fn empty_body_warning(&self) -> Option<Diagnostic> {
        let Checking { has_empty_body: true, is_unchecked: false, .. } = self.checking else { return None };
        let message = format!("`{}` has an empty body, so this `Then` can never fail", self.function.name);
        let help = "check something in it, or call `cwt::pending!()`; if it is meant to pass, add `unchecked` to its attribute";
        (self.keyword == Some(Keyword::Then)).then(|| Diagnostic::warning(message).help(help))
    }

    /// The name of the attribute.
    pub fn attribute(&self) -> &'static str {
        attribute_for(self.keyword)
    }

    /// The whole attribute, with another pattern of the same kind in place of its own.
    pub fn attribute_with(&self, source: &str) -> String {
        let attribute = self.attribute();
        let mut options = self.within.map_or(String::new(), |limit| format!(", within = {}", limit.as_secs_f64()));
        match self.checking {
            Checking { is_unchecked: true, .. } => options += ", unchecked",
            Checking { unchecked: [], .. } => {}
            Checking { unchecked, .. } => options += &format!(", unchecked({})", unchecked.join(", ")),
        }
        match (self.pattern.is_regex, source.contains('"')) {
            (true, true) => format!("#[{attribute}(regex = r#\"{source}\"#{options})]"),
            (true, false) => format!("#[{attribute}(regex = r\"{source}\"{options})]"),
            (false, _) => format!("#[{attribute}({}{options})]", crate::text::string_literal(source)),
        }
    }
}

/// The name of the attribute that declares a step for this keyword.
pub fn attribute_for(keyword: Option<Keyword>) -> &'static str {
    match keyword {
        Some(Keyword::Given) => "given",
        Some(Keyword::When) => "when",
        Some(Keyword::Then) => "then",
        None => "step",
    }
}

/// Writes the attribute, near enough as it is in the source.
impl fmt::Display for StepDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.attribute_with(self.pattern.source))
    }
}

/// When a hook runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum HookKind {
    /// Once, before the first scenario.
    BeforeAll,
    /// Before each scenario.
    Before,
    /// Before each step.
    BeforeStep,
    /// After each step.
    AfterStep,
    /// After each scenario.
    After,
    /// Once, after the last scenario.
    AfterAll,
}

impl HookKind {
    /// The name of the attribute.
    pub fn attribute(self) -> &'static str {
        match self {
            Self::BeforeAll => "before_all",
            Self::Before => "before",
            Self::BeforeStep => "before_step",
            Self::AfterStep => "after_step",
            Self::After => "after",
            Self::AfterAll => "after_all",
        }
    }

    /// Whether hooks of this kind clean up, and so run in reverse order whatever went before.
    pub fn is_after(self) -> bool {
        matches!(self, Self::AfterStep | Self::After | Self::AfterAll)
    }
}

/// One of the six hook attributes.
#[derive(Debug, Clone, Copy)]
pub struct HookDefinition {
    /// When it runs.
    pub kind: HookKind,
    /// `tags = "…"`
    pub tags: Option<&'static str>,
    /// `name = "…"`
    pub name: Option<&'static str>,
    /// `order = N`
    pub order: i32,
    /// The function.
    pub function: Function,
}

impl HookDefinition {
    /// The hook's `name`, or else its function's.
    pub fn label(&self) -> &'static str {
        self.name.unwrap_or(self.function.name)
    }
}

/// A custom `{name}`.
#[derive(Debug, Clone, Copy)]
pub struct ParameterType {
    /// The name between the braces.
    pub name: &'static str,
    /// The regex, without anchors or group names.
    pub regex: &'static str,
    /// What it stands for.
    pub description: &'static str,
    /// The Rust type, as it is written.
    pub type_name: &'static str,
    /// Where it is defined.
    pub place: Place,
}

inventory::collect!(ParameterType);
