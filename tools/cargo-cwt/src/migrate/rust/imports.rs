//! Points `use`s at cwt, and drops the imports that the port has left without a use.

use syn::{Item, ItemUse, UseTree, Visibility};

use super::names::{Import, imports, is_of_own_module, tokens_outside_uses, uses};
use super::source_file::SourceFile;
use super::survey::Survey;
use super::syntax::{Token, is_separator, range};
use crate::migrate::file::Edits;
use crate::migrate::packages::Package;

/// What cucumber-rs's run, its writers and its World took from other crates.
const PLUMBING: [&str; 8] = ["async_trait", "block_on", "executor", "File", "fs", "FutureExt", "io", "Runtime"];

/// cwt's name for a path inside cucumber-rs.
pub fn counterpart(path: &str) -> Option<&str> {
    match path {
        "given" | "when" | "then" | "Parameter" | "*" => Some(path),
        "gherkin::Step" | "gherkin::Table" | "gherkin::Scenario" | "gherkin::Feature" | "gherkin::*" => {
            path.strip_prefix("gherkin::")
        }
        _ => None,
    }
}

pub fn port_uses(source: &SourceFile, all: &[SourceFile], package: &Package<'_>, survey: &Survey) -> Edits {
    let mut edits = Edits::default();
    let words = tokens_outside_uses(&source.tree);
    let crate_name = package.crate_name();
    for item in uses(&source.tree).iter().filter(|item| !is_of_own_module(&source.tree, item, &crate_name)) {
        let porter = UsePorter { source, all, package, survey, words: &words, item };
        if porter.is_all_dropped(&[], &item.tree) {
            edits.remove(source.text(), range(item));
        } else {
            porter.port(&[], &item.tree, false, &mut edits);
        }
    }
    for item in &source.tree.items {
        if let Item::ExternCrate(declaration) = item
            && declaration.ident == crate_name
        {
            edits.replace(range(&declaration.ident), "cwt");
        }
    }
    edits
}

struct UsePorter<'p> {
    source: &'p SourceFile,
    all: &'p [SourceFile],
    package: &'p Package<'p>,
    survey: &'p Survey,
    /// The file's code, apart from its `use`s.
    words: &'p [Token],
    item: &'p ItemUse,
}

impl UsePorter<'_> {
    /// `above` is the path that leads to this part of the tree.
    fn port(&self, above: &[String], tree: &UseTree, is_in_group: bool, edits: &mut Edits) {
        match tree {
            UseTree::Group(group) => {
                let parts: Vec<_> = group.items.iter().collect();
                let goes = |position: usize| self.is_all_dropped(above, parts[position]);
                self.source.remove_from_list(&parts.iter().map(range).collect::<Vec<_>>(), goes, edits);
                (0..parts.len()).filter(|it| !goes(*it)).for_each(|it| self.port(above, parts[it], true, edits));
            }
            UseTree::Path(step) => {
                let path = [above, &[step.ident.to_string()]].concat();
                match self.source.names.resolve_segments(&path).as_deref() {
                    Some("" | "gherkin") if above.is_empty() => edits.replace(range(&step.ident), "cwt"),
                    // cwt has these types at its top.
                    Some("gherkin") => {
                        let mut inner = range(&step.tree);
                        if let UseTree::Group(group) = &*step.tree
                            && let Some((first, last)) = group.items.first().zip(group.items.last())
                            && is_in_group
                        {
                            inner = range(first).start..range(last).end;
                        }
                        edits.replace(range(step).start..inner.start, "");
                        edits.replace(inner.end..range(step).end, "");
                    }
                    _ => {}
                }
                self.port(&path, &step.tree, false, edits);
            }
            _ => {
                let mut inside =
                    leaves(above, tree).filter_map(|import| self.source.names.resolve_segments(&import.path));
                if let Some(path) = inside.find(|path| counterpart(path).is_none()) {
                    edits.leave_to_user(range(tree).start, missing(format!("cucumber::{path}").trim_end_matches(':')));
                }
            }
        }
    }

    fn is_all_dropped(&self, above: &[String], tree: &UseTree) -> bool {
        leaves(above, tree).next().is_some() && leaves(above, tree).all(|import| self.is_dropped(&import))
    }

    fn is_dropped(&self, import: &Import) -> bool {
        let is_unused = || !is_used(self.words, import);
        let is_private = is_private(self.item);
        match self.source.names.resolve_segments(&import.path).as_deref() {
            // As a trait it was only there to be implemented.
            Some("Parameter") => is_unused() && is_private,
            Some("codegen::anyhow") => self.package.has_crate("anyhow"),
            // A variable may have the name of a module, as `writer` often does.
            Some(path) if counterpart(path).is_none() && import.name().starts_with(char::is_lowercase) => {
                let is_module = |at: usize| self.words[at].is(import.name()) && is_separator(&self.words[at + 1..]);
                is_unused() || !(0..self.words.len()).any(is_module)
            }
            Some(path) => counterpart(path).is_none() && is_unused(),
            None => {
                let is_for_the_run = |name: &String| PLUMBING.contains(&&**name) || self.survey.worlds.contains(name);
                import.path.last().is_some_and(is_for_the_run)
                    && is_unused()
                    && is_private
                    && self.source.file.is_changed()
                    && !is_used_below(self.source, self.all, import)
            }
        }
    }
}

fn leaves<'a>(above: &'a [String], tree: &UseTree) -> impl Iterator<Item = Import> + use<'a> {
    Import::all_of(tree).into_iter().map(move |import| Import { path: [above, &import.path].concat(), ..import })
}

pub fn missing(path: &str) -> String {
    let advice = match path.split("::").skip(1).collect::<Vec<_>>()[..] {
        ["codegen", "anyhow", ..] => "Depend on the `anyhow` crate.",
        ["codegen", "WorldInventory", ..] | ["World" | "WorldInit" | "WorldInventory", ..] => {
            "Any type can be a World, so remove this. Ask for `Default` where generic code makes one."
        }
        ["cli", ..] => {
            "Take flags of your own with `Runner::take_value` and `take_flag`, and set cwt's with `default_args`."
        }
        ["writer" | "Writer" | "WriterExt" | "StatsWriter", ..] => {
            "Use `--report junit:FILE` or `json:FILE`. In place of a custom writer, use `Runner::on_result`."
        }
        ["parser" | "Parser", ..] => {
            "cwt finds and reads the features itself. Give it their paths or globs, or their text with `Runner::text`."
        }
        ["runner" | "Runner" | "ScenarioType", ..] => "Start a run with `cwt::Runner`, and tag scenarios `@serial`.",
        ["event", ..] => "In an `#[after]` hook, use `scenario.status()` and `failure()`.",
        _ => "Nothing takes its place, so remove it together with the code that uses it.",
    };
    format!("cwt has no `{path}`.\n{advice}")
}

fn is_private(item: &ItemUse) -> bool {
    matches!(item.vis, Visibility::Inherited)
}

fn is_used(words: &[Token], import: &Import) -> bool {
    if import.path.last().is_some_and(|it| it == "FutureExt") {
        const METHODS: [&str; 8] =
            ["boxed", "boxed_local", "catch_unwind", "fuse", "map", "now_or_never", "shared", "then"];
        return words.windows(2).any(|pair| pair[0].is(".") && METHODS.contains(&&*pair[1].text));
    }
    let is_qualified =
        |at: usize| at > 1 && (words[at - 1].is(".") || (words[at - 1].is(":") && words[at - 2].is(":")));
    import.name() != "_" && (0..words.len()).any(|at| words[at].is(import.name()) && !is_qualified(at))
}

/// The modules inside a file can use even its private imports.
fn is_used_below(source: &SourceFile, all: &[SourceFile], import: &Import) -> bool {
    let is_inside = |other: &&SourceFile| {
        let pairs = source.places.iter().flat_map(|own| other.places.iter().map(move |theirs| (own, theirs)));
        pairs.into_iter().any(|(own, theirs)| own.target == theirs.target && theirs.module.starts_with(&own.module))
    };
    let name = import.name();
    all.iter().filter(is_inside).filter(|other| other.text().contains(name)).any(|other| {
        let reaches_up = |it: &Import| {
            it.path.split_last().is_some_and(|(last, way)| {
                (last == name || last == "*")
                    && it.is_local()
                    && way.iter().all(|step| step == "crate" || step == "super")
            })
        };
        ["crate", "super"].iter().any(|root| other.text().contains(&format!("{root}::{name}")))
            || imports(&other.tree).iter().any(reaches_up)
    })
}
