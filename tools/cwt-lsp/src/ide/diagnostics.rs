//! What `--dry-run` would find, and the definitions that nothing uses.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::plan::Resolution;
use cwt_core::step_table::DefinitionId;
use cwt_patterns::parameter::BUILT_IN;
use cwt_vm::Resolver;

use super::{Analysis, Suite};
use crate::feature::{Feature, Use};
use crate::file::Site;

const NOT_RUN: (&str, &str) = (
    "not-run",
    "no cwt target runs this file, so its steps are not checked\n\
    help: put it in a package's features/, or name its folder in `cwt::main!`; \
    if `main` works its paths out, run the tests once",
);
const EXCLUDED: (&str, &str) =
    ("excluded", "`exclude` in .config/cwt.toml leaves this file out, so its steps are not checked");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Level {
    Error,
    Warning,
    Note,
    /// An editor greys it out.
    Unused,
}

#[derive(Debug, Clone)]
pub struct Problem {
    pub site: Site,
    pub level: Level,
    /// The kind of problem, for tools.
    pub code: &'static str,
    pub message: String,
    pub related: Vec<(Site, String)>,
}

impl Problem {
    fn new(site: Site, level: Level, code: &'static str, message: String) -> Self {
        Self { site, level, code, message, related: Vec::new() }
    }

    fn of_runner(feature: &Feature, diagnostic: &Diagnostic, code: &'static str) -> Self {
        let site = feature.site(feature.in_file(diagnostic.range().unwrap_or_default()));
        let help = diagnostic.help.iter().flat_map(|help| ["\nhelp: ", help]);
        let level = if diagnostic.is_error() { Level::Error } else { Level::Warning };
        Self::new(site, level, code, [&*diagnostic.message].into_iter().chain(help).collect())
    }
}

impl Analysis {
    /// The files that may have problems.
    pub fn files(&self) -> BTreeSet<Arc<Path>> {
        let definitions = self.suites.iter().map(|suite| &suite.definitions);
        let sites = definitions.flat_map(|all| {
            all.steps.iter().flat_map(|step| &step.site).chain(all.parameters.iter().flat_map(|kind| &kind.site))
        });
        sites.map(|site| &site.file.path).chain(self.features.keys()).cloned().collect()
    }

    pub fn problems(&self, path: &Path) -> Vec<Problem> {
        let mut problems = match self.features.get(path) {
            Some(feature) => self.problems_of_feature(feature),
            None => self.problems_of_definitions(path),
        };
        let mut seen = HashSet::new();
        // Two steps of one outline may fail alike on one row, and only their related places differ.
        problems.retain(|it| {
            seen.insert((it.site.span.clone(), it.message.clone(), it.related.first().map(|it| it.0.key())))
        });
        problems.sort_by_key(|problem| problem.site.span.start);
        problems
    }

    /// The lints of a feature in each of its suites, or with no definitions if it is in none.
    pub(super) fn lints(&self, feature: &Feature) -> Vec<Diagnostic> {
        match &self.memberships(&feature.file.path)[..] {
            [] => feature.check(&Resolver::new(Arc::default())).lints,
            memberships => memberships.iter().flat_map(|(_, member)| member.checked().lints.clone()).collect(),
        }
    }

    fn problems_of_feature(&self, feature: &Feature) -> Vec<Problem> {
        let path = &*feature.file.path;
        let memberships = self.active_memberships(path);
        if memberships.is_empty() && !self.open.iter().any(|open| open == path) {
            return Vec::new();
        }
        let mut problems: Vec<_> = feature.errors.iter().map(|it| Problem::of_runner(feature, it, "syntax")).collect();
        problems.extend(self.lints(feature).iter().map(|lint| Problem::of_runner(feature, lint, "lint")));
        if let (Some(section), []) = (feature.document.sections().next(), &memberships[..]) {
            let (code, message) = if self.memberships(path).is_empty() { NOT_RUN } else { EXCLUDED };
            let site = feature.site(feature.rest_of_line(section.title.location));
            problems.push(Problem::new(site, Level::Note, code, message.to_owned()));
        }
        for (suite, member) in &memberships {
            let label = if memberships.len() > 1 { format!(" in `{}`", suite.label()) } else { String::new() };
            for uses in member.checked().by_step() {
                add_unresolved(&mut problems, feature, suite, uses, &label);
            }
        }
        problems
    }

    fn problems_of_definitions(&self, path: &Path) -> Vec<Problem> {
        let is_here = |site: &&Site| *site.file.path == *path;
        let (mut problems, mut unused, mut used) = (Vec::new(), Vec::new(), HashSet::new());
        for suite in &self.suites {
            let (table, parameters) = (&suite.resolver.table, &suite.definitions.parameters);
            for definition in &suite.definitions.steps {
                let unknown = definition.step.pattern.parameters.iter().find(|it| table.parameter_regex(it).is_none());
                if let (Some(site), Some(name)) = (definition.site.as_ref().filter(is_here), unknown) {
                    let message = format!(
                        "`{}` is left out: there is no parameter type `{{{name}}}`\n\
                        help: define it with `#[derive(cwt::Parameter)]`, or write `\\{{` for a brace",
                        definition.step.function.name
                    );
                    problems.push(Problem::new(site.clone(), Level::Warning, "unknown-type", message));
                }
                if let (Some(site), Some(warning)) =
                    (definition.site.as_ref().filter(is_here), definition.step.empty_body_warning())
                {
                    let message = format!("{}\nhelp: {}", warning.message, warning.help.unwrap_or_default());
                    problems.push(Problem::new(site.clone(), Level::Warning, "empty-body", message));
                }
            }
            for parameter in parameters {
                let name = parameter.kind.name;
                let names = parameters.iter().map(|other| other.kind.name).chain(BUILT_IN.map(|(name, ..)| name));
                if let Some(site) = parameter.site.as_ref().filter(is_here)
                    && names.filter(|other| *other == name).count() > 1
                {
                    let message = format!(
                        "the parameter type `{{{name}}}` is defined twice\nhelp: give one of them another `name`"
                    );
                    problems.push(Problem::new(site.clone(), Level::Error, "duplicate-type", message));
                }
            }
            let here = suite.numbered().filter(|(_, definition)| definition.written.is_some());
            let here: Vec<_> = here.filter_map(|(id, it)| Some((id, it.site.as_ref().filter(is_here)?))).collect();
            let members = suite.members.values().filter(|_| !here.is_empty());
            let ids: HashSet<DefinitionId> = members.flat_map(|member| &member.checked().used).copied().collect();
            for (id, site) in here {
                if ids.contains(&id) { _ = used.insert(site.span.start) } else { unused.push(site) }
            }
        }
        unused.retain(|site| !used.contains(&site.span.start));
        let message = "no step uses this definition";
        problems.extend(unused.into_iter().map(|it| Problem::new(it.clone(), Level::Unused, "unused", message.into())));
        problems
    }
}

/// A step that fails alike for all its rows is marked itself, and otherwise each row that makes it fail is marked.
fn add_unresolved(problems: &mut Vec<Problem>, feature: &Feature, suite: &Suite, uses: &[Use], label: &str) {
    let step = feature.site(uses[0].span.clone());
    let found: Vec<_> = uses.iter().filter_map(|it| Some((it, unresolved(suite, it, &step, label)?))).collect();
    let row = |it: &Use| Some(feature.site(feature.rest_of_line(feature.location_of(it.entry?))));
    if let [(_, first), ..] = &found[..]
        && found.len() == uses.len()
        && found.iter().all(|(_, problem)| problem.code == first.code)
    {
        let rows = found.iter().filter_map(|(it, _)| Some((row(it)?, clip(it.planned.step.text()))));
        return problems
            .push(Problem { related: first.related.iter().cloned().chain(rows).collect(), ..first.clone() });
    }
    for (it, mut problem) in found {
        if let Some(row) = row(it) {
            problem.related.insert(0, (std::mem::replace(&mut problem.site, row), "the step".to_owned()));
        }
        problems.push(problem);
    }
}

fn unresolved(suite: &Suite, it: &Use, site: &Site, label: &str) -> Option<Problem> {
    let (code, definitions, more) = match &it.planned.resolution {
        _ if !it.runs => return None,
        Resolution::Defined(_) => return None,
        Resolution::Undefined { barred: None } => ("undefined", Vec::new(), String::new()),
        Resolution::Undefined { barred: Some(id) } => {
            let step = suite.definition(*id).step;
            let more = format!(
                "\n{step} matches, but never answers a Then\nhelp: if it checks something, add #[then] to it or use #[step]"
            );
            ("undefined", vec![*id], more)
        }
        Resolution::Ambiguous(matches) => {
            let ids: Vec<_> = matches.iter().map(|found| found.definition).collect();
            let steps = ids.iter().map(|id| suite.definition(*id).step);
            let list: String = steps.map(|step| format!("\n  {step} fn {}", step.function.name)).collect();
            ("ambiguous", ids, format!("\nmore than one definition matches:{list}"))
        }
    };
    let message = format!("{code} step{label}: {}{more}", clip(it.planned.step.text()));
    let definitions = definitions.into_iter().map(|id| suite.definition(id));
    let related = definitions.filter_map(|it| Some((it.site.clone()?, format!("`{}` matches", it.step.function.name))));
    let (level, message) = match suite.is_computed {
        true => (
            Level::Note,
            format!("only a run can tell, since `main` picks steps or scenarios as it runs; by the source, {message}"),
        ),
        false => (Level::Error, message),
    };
    Some(Problem { related: related.collect(), ..Problem::new(site.clone(), level, code, message) })
}
