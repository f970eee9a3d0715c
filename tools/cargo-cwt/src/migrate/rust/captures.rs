//! Decides how a function gets from cwt the values that it got from cucumber-rs.

use super::groups::{Group, groups, keeping};
use super::patterns::{Pattern, parameter_names};
use super::source_file::SourceFile;
use super::step_function::{Parameter, Role, StepFunction};
use super::syntax::{last_name, literal, mentions, type_path};

/// The types that cannot be parsed from an empty text, so that the step failed if their group took no part.
const NEVER_EMPTY: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
    "usize",
];

/// What changes in a function.
#[derive(Clone, PartialEq)]
pub struct Adaptation {
    /// One for each of its parameters.
    pub changes: Vec<Change>,
    pub added_parameters: Vec<String>,
    /// Statements that give the body its variables as they were.
    pub prelude: Vec<String>,
    pub needs_regex_crate: bool,
}

#[derive(Clone, PartialEq)]
pub enum Change {
    None,
    Removed,
    Type(String),
}

impl Adaptation {
    pub fn is_none(&self) -> bool {
        self.added_parameters.is_empty() && self.changes.iter().all(|change| *change == Change::None)
    }
}

pub struct Adapter<'a> {
    pub source: &'a SourceFile,
    pub function: &'a StepFunction<'a>,
    /// Whether the values are handed on to the function, which then needs even those that it does not use.
    pub is_for_wrapper: bool,
    /// Whether a step gives it a table or doc string.
    pub gets_argument: bool,
}

impl Adapter<'_> {
    pub fn adapt(&self, pattern: &Pattern) -> (Pattern, Adaptation) {
        let changes = vec![Change::None; self.function.parameters.len()];
        let mut plan = Adaptation { changes, added_parameters: vec![], prelude: vec![], needs_regex_crate: false };
        let mut pattern = pattern.clone();
        match &mut pattern {
            Pattern::Literal(_) => {}
            Pattern::Expression(_) if self.function.takes_all_captures() => {}
            Pattern::Expression(source) => {
                let untaken = parameter_names(source).len().saturating_sub(self.function.captures().len());
                plan.added_parameters = vec!["_: &str".to_owned(); untaken];
            }
            Pattern::Regex(regex) => *regex = self.adapt_to_regex(regex, &mut plan),
        }
        if self.gets_argument && self.function.step().is_none() && !plan.needs_regex_crate {
            plan.added_parameters.push("_: &cwt::Step".to_owned());
        }
        (pattern, plan)
    }

    fn is_used(&self, parameter: &Parameter<'_>) -> bool {
        self.is_for_wrapper || mentions(&self.function.item.block, &parameter.name)
    }

    /// The start of the `let` that declares the parameter's variable anew.
    fn declaration(&self, parameter: &Parameter<'_>) -> String {
        let name = if self.is_for_wrapper { &parameter.name } else { self.source.text_of(&parameter.written.pat) };
        format!("let {name}")
    }

    /// Returns the regex for the attribute.
    fn adapt_to_regex(&self, regex: &str, plan: &mut Adaptation) -> String {
        let groups = groups(regex);
        let takers = self.function.captures();
        if self.function.takes_all_captures() {
            if groups.is_empty() || groups.iter().any(|group| group.parent.is_some()) {
                return self.match_again(regex, plan);
            }
            if groups.iter().any(|group| group.is_optional) {
                takers.iter().for_each(|position| self.take_optional(*position, plan));
            }
            return regex.to_owned();
        }
        let mut is_kept: Vec<_> = (0..groups.len()).map(|group| group < takers.len()).collect();
        // Of two groups that are one inside the other, one that the body does not use can go.
        for (group, position) in takers.iter().enumerate().take(groups.len()).rev() {
            if !self.is_used(&self.function.parameters[*position]) && overlaps(&groups, &is_kept, group) {
                is_kept[group] = false;
                plan.changes[*position] = Change::Removed;
            }
        }
        if (0..groups.len()).any(|group| is_kept[group] && overlaps(&groups, &is_kept, group)) {
            return self.match_again(regex, plan);
        }
        for ((group, is_kept), position) in groups.iter().zip(&is_kept).zip(&takers) {
            if *is_kept && group.is_optional {
                self.take_optional(*position, plan);
            }
        }
        keeping(regex, |group| is_kept[group])
    }

    /// cucumber-rs parsed a group that took no part from the empty text.
    fn take_optional(&self, position: usize, plan: &mut Adaptation) {
        let parameter = &self.function.parameters[position];
        let name = &parameter.name;
        let start = self.declaration(parameter);
        let ty = self.source.text_of(&parameter.written.ty);
        let (taken_as, statement) = match parameter.role {
            Role::AllCaptures(each) => (
                "&[Option<&str>]",
                format!(
                    "{start}: &[{}] = &{name}.iter().map(|it| it.unwrap_or_default().parse().unwrap()).collect::<Vec<_>>();",
                    self.source.text_of(each)
                ),
            ),
            _ if ty == "String" => ("Option<String>", format!("{start} = {name}.unwrap_or_default();")),
            _ if type_path(&parameter.written.ty).is_some_and(|it| NEVER_EMPTY.contains(&&*last_name(it))) => return,
            _ => ("Option<&str>", format!("{start}: {ty} = {name}.unwrap_or_default().parse().unwrap();")),
        };
        plan.changes[position] = Change::Type(taken_as.to_owned());
        plan.prelude.extend(self.is_used(parameter).then_some(statement));
    }

    /// No pattern makes cwt pass on both a group and one inside it, so the function takes them from the step's text.
    fn match_again(&self, regex: &str, plan: &mut Adaptation) -> String {
        let step = self.function.step().map_or("step", |parameter| &parameter.name);
        plan.added_parameters.extend(self.function.step().is_none().then(|| "step: &cwt::Step".to_owned()));
        plan.needs_regex_crate = true;
        let is_free = |name: &String| !mentions(self.function.item, name);
        let found = (0..).map(|count| format!("groups{}", "_".repeat(count))).find(is_free).unwrap_or_default();
        let matching = format!("regex::Regex::new({}).unwrap().captures({step}.text()).unwrap()", literal(regex));
        plan.prelude.push(format!("let {found} = {matching};"));
        for (group, position) in self.function.captures().into_iter().enumerate() {
            const PARSED: &str = r#"map_or("", |group| group.as_str()).parse().unwrap()"#;
            let parameter = &self.function.parameters[position];
            let start = self.declaration(parameter);
            let ty = self.source.text_of(&parameter.written.ty);
            plan.changes[position] = Change::Removed;
            plan.prelude.extend(self.is_used(parameter).then(|| match parameter.role {
                Role::Capture => format!("{start}: {ty} = {found}.get({}).{PARSED};", group + 1),
                _ => format!("{start}: {ty} = &{found}.iter().skip(1).map(|it| it.{PARSED}).collect::<Vec<_>>();"),
            }));
        }
        keeping(regex, |_| false)
    }
}

/// Whether the group is inside one that is kept, or has one inside it.
fn overlaps(groups: &[Group], is_kept: &[bool], group: usize) -> bool {
    let is_inside = |inner: usize, outer| {
        std::iter::successors(groups[inner].parent, |it| groups[*it].parent).any(|it| it == outer)
    };
    (0..groups.len()).any(|other| is_kept[other] && (is_inside(group, other) || is_inside(other, group)))
}
