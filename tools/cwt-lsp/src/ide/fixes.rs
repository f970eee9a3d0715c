//! Changes that mend a problem in a feature.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use cwt_core::definition::{Keyword, StepDefinition};
use cwt_core::diagnostic::clip;
use cwt_core::plan::Resolution;
use cwt_core::text::string_literal;
use cwt_vm::advice::nearest::Nearest;
use cwt_vm::advice::snippet::{Remedies, Remedy, Steps};
use cwt_vm::advice::wordings::wordings;

use super::{Analysis, Member, Suite};
use crate::feature::Use;
use crate::file::{Edit, Site, Span};

#[derive(Debug, Clone)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

impl Analysis {
    /// The fixes for the problems on the lines of a span.
    pub fn fixes(&self, path: &Path, span: Span) -> Vec<Fix> {
        let Some(feature) = self.features.get(path) else { return Vec::new() };
        let lines = feature.line_number(span.start)..=feature.line_number(span.end);
        let mut fixes = Vec::new();
        for diagnostic in feature.errors.iter().chain(&self.lints(feature)) {
            if let (Some(fix), Some((_, location))) = (&diagnostic.fix, &diagnostic.place)
                && lines.contains(&location.line)
            {
                let verb = if fix.range.is_empty() { "Insert" } else { "Change to" };
                let edit = Edit { site: feature.site(feature.in_file(fix.range.clone())), text: fix.text.clone() };
                fixes.push(Fix { title: format!("{verb} `{}`", clip(fix.text.trim())), edits: vec![edit] });
            }
        }
        let memberships = self.memberships(path);
        for (suite, member) in &memberships {
            let row = |it: &Use| it.entry.map(|entry| feature.entries[entry].header.location.line);
            let is_here =
                |it: &&Use| lines.contains(&it.planned.step.line()) || row(it).is_some_and(|it| lines.contains(&it));
            let undefined: Vec<_> = member.checked().uses.iter().filter(is_undefined).filter(is_here).collect();
            if !undefined.is_empty() {
                let label = if memberships.len() > 1 { format!(" for `{}`", suite.label()) } else { String::new() };
                if let Resolution::Undefined { barred: Some(id) } = undefined[0].planned.resolution {
                    fixes.extend(change(suite, &Remedy::AddThen { definition: suite.definition(id).step }));
                }
                fixes.extend(respell(suite, member, undefined[0]));
                fixes.extend(
                    define(suite, member, &undefined).into_iter().map(|it| Fix { title: it.title + &label, ..it }),
                );
            }
        }
        let mut seen = HashSet::new();
        fixes.retain(|fix| seen.insert((fix.edits[0].site.key(), fix.edits[0].text.clone())));
        fixes
    }
}

fn is_undefined(it: &&Use) -> bool {
    it.runs && matches!(it.planned.resolution, Resolution::Undefined { .. })
}

/// Changes a step that nearly matches a definition so that it does.
fn respell(suite: &Suite, member: &Member, it: &Use) -> Option<Fix> {
    let nearest = Nearest::new(&suite.resolver, &wordings(&suite.resolver.table));
    let text = nearest.mended(it.planned.step.text(), it.planned.keyword).filter(|_| it.entry.is_none())?;
    let title = format!("Change to `{}`", clip(&text));
    Some(Fix { title, edits: vec![Edit { site: member.feature.site(it.span.clone()), text }] })
}

/// The runner's own remedies, which are worked out for the whole suite so that none makes another step ambiguous.
fn define(suite: &Suite, member: &Member, undefined: &[&Use]) -> Vec<Fix> {
    let mut steps = Steps::default();
    for other in suite.members.values() {
        for (entry, case) in other.feature.entries.iter().zip(&*other.checked().cases) {
            steps.add_scenario(case, entry.origin(&other.feature.document));
        }
    }
    let remedies = Remedies::new(&steps, &suite.resolver);
    let distinct = |uses: &mut dyn Iterator<Item = &Use>| {
        let mut seen = HashSet::new();
        let numbers = uses.filter_map(|it| remedies.find(it.planned.step.text())).filter(|number| seen.insert(*number));
        numbers.map(|number| remedies.get(number)).collect::<Vec<_>>()
    };
    let home = Home::of(suite, member);
    let create = |what: &str, functions: &[&str]| {
        let home = home.as_ref()?;
        let name = home.site.file.path.file_name()?.to_string_lossy();
        Some(Fix { title: format!("Create {what} in {name}"), edits: vec![home.insert(suite, functions)] })
    };
    let mut fixes = Vec::new();
    for remedy in distinct(&mut undefined.iter().copied()) {
        fixes.extend(match remedy {
            Remedy::Define { code, .. } => create("this step", &[code]),
            _ => change(suite, remedy),
        });
    }
    let all = distinct(&mut member.checked().uses.iter().filter(is_undefined)).into_iter();
    let all: Vec<_> =
        all.filter_map(|it| if let Remedy::Define { code, .. } = it { Some(&**code) } else { None }).collect();
    fixes.extend((all.len() > 1).then(|| create(&format!("this file's {} missing steps", all.len()), &all)).flatten());
    fixes
}

/// The edit for a remedy that changes an attribute.
fn change(suite: &Suite, remedy: &Remedy) -> Option<Fix> {
    let find = |step: &StepDefinition| suite.definitions.steps.iter().find(|it| std::ptr::eq(it.step, step));
    let with_pattern = |step: &StepDefinition, title: String, pattern: &str| {
        let edit = Edit { site: find(step)?.written.as_ref()?.literal.clone(), text: string_literal(pattern) };
        Some(Fix { title, edits: vec![edit] })
    };
    match remedy {
        Remedy::Escape { definition, pattern } => {
            with_pattern(definition, format!("Escape the pattern of `{}`", definition.function.name), pattern)
        }
        Remedy::Widen { definition, pattern } => {
            let title = format!("Let `{}` match decimals (it must then take an `f64`)", definition.function.name);
            with_pattern(definition, title, pattern.as_ref()?)
        }
        Remedy::AddThen { definition } => {
            let Site { file, span } = find(definition).filter(|it| it.written.is_some())?.site.as_ref()?;
            let attribute = StepDefinition { keyword: Some(Keyword::Then), ..**definition }.to_string();
            let path = format!("#[{}::", suite.cwt_name);
            let text =
                format!("{}{}{}", file.line_break(), indent_at(file, span.start), attribute.replacen("#[", &path, 1));
            let edit = Edit { site: Site::new(file, span.end..span.end), text };
            Some(Fix { title: format!("Add #[then] to `{}`", definition.function.name), edits: vec![edit] })
        }
        Remedy::Define { .. } | Remedy::Correct(_) => None,
    }
}

/// The name of the function in a snippet.
fn name_of(code: &str) -> Option<&str> {
    Some(code.split_once("\nfn ")?.1.split_once('(')?.0)
}

fn indent_at(file: &crate::file::File, offset: usize) -> &str {
    let line = &file.text[file.line_at(offset)];
    &line[..line.len() - line.trim_start().len()]
}

/// Where a feature's new steps go.
struct Home {
    module: String,
    site: Site,
    indent: String,
}

impl Home {
    /// After the last step of the module that answers most of the feature. The target's own crate comes before a
    /// step library, which other targets share.
    fn of(suite: &Suite, member: &Member) -> Option<Self> {
        let mut scores = HashMap::<_, (usize, usize)>::new();
        for (id, definition) in
            suite.numbered().filter(|(_, it)| it.written.as_ref().is_some_and(|it| it.end.is_some()))
        {
            let (used, all) = scores.entry(definition.step.function.place.module).or_default();
            (*used, *all) = (*used + usize::from(member.checked().used.contains(&id)), *all + 1);
        }
        let own = &suite.target.source.name;
        let best =
            scores.into_iter().max_by_key(|(module, score)| (module.split("::").next() == Some(own), *score, *module));
        let Some((module, _)) = best else {
            let module = suite.module.as_ref().unwrap_or(own);
            let (_, end) = suite.module_ends.iter().find(|(path, _)| path == module)?;
            let is_inline = end.span.start < end.file.text.len();
            let indent =
                if is_inline { format!("{}    ", indent_at(&end.file, end.span.start)) } else { String::new() };
            let offset = end.file.text[..end.span.start].trim_end().len();
            return Some(Self { module: module.clone(), site: Site::new(&end.file, offset..offset), indent });
        };
        let mut neighbours = suite.definitions.steps.iter().rev().filter(|it| it.step.function.place.module == module);
        let (site, end) = neighbours.find_map(|it| Some((it.site.as_ref()?, it.written.as_ref()?.end?)))?;
        let indent = indent_at(&site.file, site.span.start).to_owned();
        Some(Self { module: module.to_owned(), site: Site::new(&site.file, end..end), indent })
    }

    /// The runner knows only the names of steps and hooks. A helper, a fixture or an import may have the name too.
    fn with_free_names(&self, suite: &Suite, functions: &[&str]) -> Vec<String> {
        let files = suite.module_ends.iter().filter(|(module, _)| *module == self.module).map(|(_, end)| &end.file);
        let files: Vec<_> = files.chain([&self.site.file]).collect();
        let mut taken: HashSet<_> = functions.iter().filter_map(|code| name_of(code)).map(String::from).collect();
        let mut renamed = |code: &str| {
            let is_in_use = |name: &str| files.iter().any(|file| file.mentions(name));
            let name = name_of(code).filter(|name| is_in_use(name))?;
            let mut numbered = (2..u32::MAX).map(|number| format!("{name}_{number}"));
            let free = numbered.find(|candidate| !is_in_use(candidate) && taken.insert(candidate.clone()))?;
            Some(code.replacen(&format!("\nfn {name}("), &format!("\nfn {free}("), 1))
        };
        functions.iter().map(|code| renamed(code).unwrap_or_else(|| (*code).to_owned())).collect()
    }

    fn insert(&self, suite: &Suite, functions: &[&str]) -> Edit {
        let is_imported = |name: &str| {
            let mut here = suite.definitions.steps.iter().filter(|it| it.step.function.place.module == self.module);
            here.any(|it| it.step.attribute() == name && it.written.as_ref().is_some_and(|it| it.is_imported))
        };
        let (cwt, line_break) = (format!("{}::", suite.cwt_name), self.site.file.line_break());
        let mut text = String::new();
        for function in self.with_free_names(suite, functions) {
            text += line_break;
            for line in function.lines() {
                let line = match line.strip_prefix("#[").map(|rest| rest.trim_start_matches("cwt::")) {
                    Some(rest) if is_imported(rest.split('(').next().unwrap_or_default()) => format!("#[{rest}"),
                    Some(rest) => format!("#[{cwt}{rest}"),
                    None => line.replace("cwt::", &cwt),
                };
                text.extend([line_break, &self.indent, &line]);
            }
        }
        Edit { site: self.site.clone(), text }
    }
}
