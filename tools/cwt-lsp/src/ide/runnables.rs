//! What can be run, and the commands that run it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use cwt_vm::names::unique_names;
use serde::Serialize;

use super::structure::{Node, NodeKind, outline};
use super::{Analysis, Member, Suite};
use crate::file::Span;
use crate::project::Target;

/// A debugger follows one process, and a breakpoint must not look like a hang or be hit again by a retry.
const DEBUG_FLAGS: [&str; 4] = ["--no-isolate", "--test-threads", "1", "--debugger"];

/// One command. It is sent to editors as it is.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Runnable {
    /// The target, and the suite if it has a name.
    pub label: String,
    pub program: &'static str,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    /// Cargo's arguments to build the target and print where its program is.
    pub build_args: Vec<String>,
    /// That program's arguments under a debugger.
    pub debug_args: Vec<String>,
    /// Those of `args` and `build_args` that repeat the cargo features of the target's last run.
    pub feature_args: Vec<String>,
}

/// A target's scenarios.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetTests {
    pub package: String,
    pub kind: String,
    pub name: String,
    /// Empty unless `main` has named it.
    pub suite: String,
    /// The package's folder.
    pub folder: PathBuf,
    /// Runs all of them. Test names and `PATH:LINE` may be added to its arguments.
    pub runnable: Runnable,
    pub features: Vec<FeatureTests>,
}

#[derive(Debug, Serialize)]
pub struct FeatureTests {
    /// The whole path.
    pub file: PathBuf,
    /// The path in test names and reports.
    pub path: String,
    /// Changes whenever its text does.
    pub version: String,
    #[serde(flatten)]
    pub test: Test,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub kind: NodeKind,
    pub name: String,
    /// Counted from 1.
    pub line: u32,
    /// The whole path and the line of a row that is in a data file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_in_file: Option<(String, u32)>,
    /// The name that the runner has for a scenario or a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_name: Option<String>,
    pub children: Vec<Self>,
}

impl Analysis {
    /// Each heading and row that selects a scenario, with a command for each suite that has the feature.
    pub fn runnables(&self, path: &Path) -> Vec<(Span, Vec<Runnable>)> {
        let mut memberships = self.active_memberships(path);
        memberships.retain(|(suite, _)| suite.is_selectable);
        let mut found = Vec::new();
        let mut nodes = Vec::from_iter(self.outline(path).filter(|_| !memberships.is_empty()));
        while let Some(node) = nodes.pop() {
            if has_tests(&node) && node.row_in_file.is_none() {
                let line = if node.kind == NodeKind::Feature { String::new() } else { format!(":{}", node.line) };
                let select = |(suite, member): &(&Suite, &Member)| {
                    // A path must not look like a flag.
                    let start = if member.found.shown.starts_with('-') { "./" } else { "" };
                    runnable(suite, Some(format!("{start}{}{line}", member.found.shown)))
                };
                found.push((node.heading, memberships.iter().map(select).collect()));
                nodes.extend(node.children.into_iter().rev());
            }
        }
        found
    }

    pub fn tests(&self) -> Vec<TargetTests> {
        let of_suite = |suite: &Suite| TargetTests {
            package: suite.target.package.clone(),
            kind: suite.target.kind.clone(),
            name: suite.target.name.clone(),
            suite: suite.name.clone(),
            folder: suite.target.folder.clone(),
            runnable: runnable(suite, None),
            features: (suite.members.values().filter(|member| !member.found.is_excluded))
                .filter_map(|member| feature_tests(suite, member))
                .collect(),
        };
        self.suites.iter().filter(|suite| suite.is_selectable).map(of_suite).collect()
    }
}

fn has_tests(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Scenario | NodeKind::Row) || node.children.iter().any(has_tests)
}

fn prefix(suite: &Suite) -> Option<String> {
    (!suite.name.is_empty()).then(|| format!("{}::", suite.name))
}

fn feature_tests(suite: &Suite, Member { feature, found, .. }: &Member) -> Option<FeatureTests> {
    fn test(node: Node, names: &mut HashMap<u32, String>) -> Test {
        let children = node.children.into_iter().filter(has_tests).map(|child| test(child, names)).collect();
        let row_in_file = node.row_in_file.map(|(path, line)| (path.to_string(), line));
        Test {
            kind: node.kind,
            name: node.name,
            line: node.line,
            row_in_file,
            test_name: names.remove(&node.line),
            children,
        }
    }
    let names = unique_names(&(prefix(suite).unwrap_or_default() + &found.shown), &feature.entries);
    let mut names = feature.entries.iter().map(|entry| entry.header.location.line).zip(names).collect();
    let mut hasher = DefaultHasher::new();
    (&feature.file.text, &feature.document.source.data_files).hash(&mut hasher);
    Some(FeatureTests {
        file: feature.file.path.to_path_buf(),
        path: found.shown.clone(),
        version: format!("{:x}", hasher.finish()),
        test: test(outline(feature)?, &mut names),
    })
}

fn runnable(suite: &Suite, selection: Option<String>) -> Runnable {
    let Target { package, kind, name, required_features, feature_flags, folder, .. } = &*suite.target;
    let kind_flag = format!("--{kind}");
    let mut target = vec!["-p", package, &kind_flag, name];
    target.extend(required_features.iter().flat_map(|feature| ["--features", feature]));
    target.extend(feature_flags.iter().map(String::as_str));
    let (run, build): (_, &[_]) =
        if kind == "test" || kind == "bench" { ("test", &["test", "--no-run"]) } else { ("run", &["build"]) };
    let selection: Vec<_> = prefix(suite).into_iter().chain(selection).collect();
    let selection: Vec<_> = selection.iter().map(String::as_str).collect();
    let words = |parts: &[&[&str]]| parts.concat().into_iter().map(String::from).collect();
    Runnable {
        label: suite.label(),
        program: "cargo",
        args: words(&[&[run], &target, &["--"], &selection]),
        cwd: folder.clone(),
        build_args: words(&[build, &target, &["--message-format=json-render-diagnostics"]]),
        debug_args: words(&[&DEBUG_FLAGS, &selection]),
        feature_args: feature_flags.clone(),
    }
}
