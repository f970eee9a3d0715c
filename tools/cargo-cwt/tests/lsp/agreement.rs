//! The server's diagnostics and test names are those of `--dry-run` and `--list`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::{Command, Output};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::Client;
use crate::project::checkout;
use crate::{cases, generated, target_folder};

/// Each is `PATH:LINE: KIND`, with the first line of a lint's message or the row of an outline's step.
type Findings = BTreeSet<String>;

#[test]
#[ignore = "builds projects"]
fn on_generated_workspaces() {
    let mut all = Findings::new();
    for seed in 0..cases(4) {
        println!("seed {seed}");
        let project = generated::workspace(&mut Rng::with_seed(seed));
        all.extend(compare(project.root(), &["one", "two"]));
    }
    for kind in ["undefined", "ambiguous", " in row ", "error", "warning"] {
        assert!(all.iter().any(|finding| finding.contains(kind)), "no workspace has had `{kind}`");
    }
}

#[test]
#[ignore = "builds the examples"]
fn on_the_box_and_the_projects_own_features() {
    compare(&checkout(), &["cwt-bdd"]);
}

#[test]
#[ignore = "builds the shop"]
fn on_the_shop() {
    compare(&checkout(), &["shop"]);
}

/// Compares before there is any record, as in a fresh checkout, and again with the records of the dry runs.
fn compare(root: &Path, packages: &[&str]) -> Findings {
    let (targets, fresh) = servers_findings(root, &root.join("no-such-folder"), packages);
    let mut expected = Findings::new();
    for package in packages {
        assert!(targets.iter().any(|target| target["package"] == *package), "no target of {package} is found");
    }
    for target in &targets {
        let broken = dry_run(target, &mut expected);
        let listing = String::from_utf8(run(target, &["--list"], &broken).stdout).unwrap();
        let mut names = Vec::new();
        target["features"].as_array().unwrap().iter().for_each(|feature| add_names(feature, &mut names));
        names.retain(|name| !broken.iter().any(|path| name.contains(&format!("{path}::"))));
        let listed: BTreeSet<_> = listing.lines().filter_map(|line| line.strip_suffix(": test")).collect();
        assert_eq!(names.iter().map(String::as_str).collect::<BTreeSet<_>>(), listed);
    }
    for found in [fresh, servers_findings(root, &target_folder(), packages).1] {
        let (extra, missing): (Vec<_>, Vec<_>) =
            (found.difference(&expected).collect(), expected.difference(&found).collect());
        assert!(extra.is_empty() && missing.is_empty(), "only the server: {extra:#?}\nonly the runner: {missing:#?}");
    }
    expected
}

fn add_names(test: &Value, names: &mut Vec<String>) {
    names.extend(test["testName"].as_str().map(String::from));
    test["children"].as_array().unwrap().iter().for_each(|child| add_names(child, names));
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn servers_findings(root: &Path, target_folder: &Path, packages: &[&str]) -> (Vec<Value>, Findings) {
    let mut client = Client::start(root, target_folder);
    let mut targets = client.request("cwt/scenarios", Value::Null).unwrap().as_array().unwrap().clone();
    targets.retain(|target| packages.contains(&text(&target["package"])));
    let mut found = Findings::new();
    for feature in targets.iter().flat_map(|target| target["features"].as_array().unwrap()) {
        let path = text(&feature["path"]);
        let diagnostics = client.open(text(&feature["file"]));
        let line = |range: &Value| range["start"]["line"].as_u64().unwrap() + 1;
        // The runner gives up on a file at its syntax errors, and the server goes on.
        let is_broken = diagnostics.iter().any(|it| it["code"] == "syntax");
        for it in diagnostics.iter().filter(|it| !is_broken || it["code"] == "syntax") {
            let own = line(&it["range"]);
            let code = text(&it["code"]);
            let message = text(&it["message"]);
            if code == "syntax" || code == "lint" {
                let severity = if it["severity"] == 1 { "error" } else { "warning" };
                found.insert(format!("{path}:{own}: {severity}: {}", message.lines().next().unwrap()));
                continue;
            }
            let suite = message.split_once("in `bdd::").map_or("", |(_, rest)| rest.split('`').next().unwrap());
            let related = it["relatedInformation"].as_array().into_iter().flatten().map(|it| &it["location"]);
            let others: Vec<_> =
                related.filter(|it| text(&it["uri"]).ends_with(".feature")).map(|it| line(&it["range"])).collect();
            found.extend(others.is_empty().then(|| format!("{path}:{own}: {code} {suite}")));
            found.extend(
                others
                    .iter()
                    .map(|other| format!("{path}:{}: {code} {suite} in row {}", own.min(*other), own.max(*other))),
            );
        }
    }
    client.shut_down();
    (targets, found)
}

/// Runs a suite with the very command that the server gives for it.
fn run(target: &Value, flags: &[&str], excluded: &[String]) -> Output {
    let mut command = Command::new(env!("CARGO"));
    command.args(target["runnable"]["args"].as_array().unwrap().iter().map(text)).args(flags);
    // One file that does not parse would keep all from being run.
    command.args(excluded.iter().flat_map(|path| ["--exclude", path]));
    command.current_dir(text(&target["runnable"]["cwd"])).env("CARGO_TARGET_DIR", target_folder());
    command.env("CARGO_TERM_COLOR", "never").env_remove("GITHUB_ACTIONS").output().unwrap()
}

/// Adds what a dry run finds, and gives the files that it cannot parse.
fn dry_run(target: &Value, found: &mut Findings) -> Vec<String> {
    let broken = add_printed(target, &[], found);
    // While one file does not parse, the runner keeps quiet about the others' warnings.
    if !broken.is_empty() {
        let paths = target["features"].as_array().unwrap().iter().map(|feature| text(&feature["path"]));
        add_printed(target, &paths.filter(|path| !broken.iter().any(|it| it == path)).collect::<Vec<_>>(), found);
    }
    let report = tempfile::NamedTempFile::new().unwrap();
    let destination = format!("message:{}", report.path().display());
    let stderr = run(target, &["--dry-run", "--report", &destination], &broken).stderr;
    let messages = std::fs::read_to_string(report.path()).unwrap();
    let messages: Vec<Value> = messages.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        messages.iter().any(|it| it["testCase"].is_object()),
        "nothing has run:\n{}",
        String::from_utf8_lossy(&stderr)
    );
    add_unresolved(&messages, target, found);
    broken
}

/// Adds the errors and warnings of these files, or of all, and gives those that do not parse.
fn add_printed(target: &Value, paths: &[&str], found: &mut Findings) -> Vec<String> {
    // A filter, which a suite's name is, hides the warnings of files in which it selects nothing.
    let mut whole = target.clone();
    whole["runnable"]["args"].as_array_mut().unwrap().retain(|word| !text(word).ends_with("::"));
    let stderr = String::from_utf8(run(&whole, &[&["--dry-run"], paths].concat(), &[]).stderr).unwrap();
    assert!(!stderr.contains("could not compile"), "{stderr}");
    let mut broken = Vec::new();
    for pair in stderr.lines().collect::<Vec<_>>().windows(2) {
        if let Some((place, _)) = pair[1].trim().strip_prefix("--> ").and_then(|place| place.rsplit_once(':'))
            && let Some((path, _)) = place.rsplit_once(':').filter(|(path, _)| path.contains(".feature"))
        {
            // The runner shows a member's paths from the workspace's root, and the server from the member.
            let member = format!("{}/", text(&target["package"]));
            found.insert(format!("{}: {}", place.trim_start_matches(&member), pair[0]));
            broken.extend(pair[0].starts_with("error: expected").then(|| path.trim_start_matches(&member).to_owned()));
        }
    }
    broken
}

fn add_unresolved(messages: &[Value], target: &Value, found: &mut Findings) {
    let mut by_id = HashMap::new();
    let mut waiting: Vec<_> = messages.iter().map(|message| (message, &message["pickle"]["uri"])).collect();
    while let Some((value, uri)) = waiting.pop() {
        by_id.extend(value["id"].as_str().map(|id| (id, (value, uri))));
        let inside =
            value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values()));
        waiting.extend(inside.map(|inner| (inner, uri)));
    }
    for finished in messages.iter().map(|message| &message["testStepFinished"]) {
        let status = &finished["testStepResult"]["status"];
        if [json!("UNDEFINED"), json!("AMBIGUOUS")].contains(status) {
            let (step, uri) = by_id[text(&by_id[text(&finished["testStepId"])].0["pickleStepId"])];
            let nodes: Vec<_> = step["astNodeIds"].as_array().unwrap().iter().map(|id| by_id[text(id)].0).collect();
            let row = nodes.get(1).filter(|_| nodes[0]["text"] != step["text"]);
            let row = row.map_or(String::new(), |row| format!(" in row {}", row["location"]["line"]));
            let paths = target["features"].as_array().unwrap().iter().map(|feature| text(&feature["path"]));
            let path = paths.filter(|path| text(uri).contains(path)).max_by_key(|path| path.len()).unwrap();
            let line = &nodes[0]["location"]["line"];
            let kind = text(status).to_lowercase();
            found.insert(format!("{path}:{line}: {kind} {}{row}", text(&target["suite"])));
        }
    }
}
