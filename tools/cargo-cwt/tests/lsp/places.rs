//! Which projects the server finds from an editor's folder, and how it spells their paths.

use serde_json::{Value, json};

use crate::client::Client;
use crate::project::Project;
use crate::target_folder;

const RUST: &str = "#[cwt::given(\"a pear\")]\nfn pear() {}\ncwt::main!();\n";
const FEATURE: &str = "Feature: A\n  Scenario: B\n    Given a fig\n";
const TARGET: &str = "[[test]]\nname = \"bdd\"\nharness = false\n[workspace]";

fn with_feature(name: &str) -> Project {
    let project = Project::with(name, RUST);
    project.write("features/a.feature", FEATURE);
    project
}

/// Each listed suite's package, and whether it is another project's.
fn listed(client: &mut Client) -> Value {
    let suites = client.request("cwt/scenarios", Value::Null).unwrap();
    suites.as_array().unwrap().iter().map(|suite| json!([suite["package"], suite["isForeign"]])).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_package_in_a_subfolder_is_found_with_the_features_beside_it() {
    let project = Project::empty();
    project.package("back/end", "beside", TARGET);
    project.write("back/end/tests/bdd.rs", &RUST.replace("main!()", "main!(\"../../specs\")"));
    project.write("specs/a.feature", FEATURE);
    let mut client = Client::start(project.root(), &target_folder());
    assert_eq!(listed(&mut client), json!([["beside", false]]));
    assert_eq!(client.open("specs/a.feature")[0]["code"], "undefined");
    client.shut_down();

    project.write(".git/HEAD", "");
    let mut client = Client::start(&project.root().join("specs"), &target_folder());
    assert_eq!(client.open("a.feature")[0]["code"], "undefined");
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_target_may_reach_cwt_through_a_step_library_alone() {
    let project = Project::empty();
    project.package("steps", "steps", "");
    project.write("steps/src/lib.rs", "pub fn start() { cwt::Runner::new().run().exit() }");
    let manifest = "[package]\nname = \"app\"\nedition = \"2024\"\n[dev-dependencies]\nsteps.path = \"../steps\"";
    project.write("app/Cargo.toml", &format!("{manifest}\n{TARGET}"));
    project.write("app/tests/bdd.rs", "fn main() { steps::start() }");
    project.write("app/features/a.feature", FEATURE);
    let mut client = Client::start(&project.root().join("app"), &target_folder());
    assert_eq!(client.open("features/a.feature")[0]["code"], "undefined");
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn another_projects_suite_is_listed_only_while_its_feature_is_open() {
    let own = with_feature("own");
    let other = with_feature("other");
    let mut client = Client::start(own.root(), &target_folder());
    let in_rust = client.open(other.root().join("tests/bdd.rs").to_str().unwrap());
    assert_eq!(in_rust[0]["code"], "unused");
    assert_eq!(listed(&mut client), json!([["own", false]]));
    client.open(other.root().join("features/a.feature").to_str().unwrap());
    assert!(listed(&mut client).as_array().unwrap().contains(&json!(["other", true])));
    client.shut_down();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_file_that_the_settings_exclude_says_so_and_cannot_be_run() {
    let project = with_feature("excluding");
    project.write(".config/cwt.toml", "[profile.default]\nexclude = [\"a.feature\", \"new.feature\"]");
    let mut client = Client::start(project.root(), &target_folder());
    for (path, code) in [("a", "excluded"), ("new", "excluded"), ("b", "undefined")] {
        let path = format!("features/{path}.feature");
        let problems = client.edit("didOpen", &path, FEATURE);
        assert_eq!(problems.iter().map(|it| &it["code"]).collect::<Vec<_>>(), [code]);
        assert_eq!(client.ask("codeLens", &path, json!({})).unwrap() == json!([]), code == "excluded");
    }
    project.write(".config/cwt.toml", "");
    let uri = client.uri("features/a.feature");
    client.wait_for("textDocument/publishDiagnostics", |it| {
        it["uri"] == uri && it["diagnostics"][0]["code"] == "undefined"
    });
    client.shut_down();
}

#[test]
#[cfg(unix)]
fn paths_go_through_the_links_that_the_editor_has_used() {
    let project = Project::with("linked", RUST);
    let elsewhere = Project::empty();
    elsewhere.write("specs/a.feature", FEATURE);
    let link = elsewhere.root().join("link");
    std::os::unix::fs::symlink(project.root(), &link).unwrap();
    std::os::unix::fs::symlink(elsewhere.root().join("specs"), project.root().join("features")).unwrap();
    let mut client = Client::start(&link, &target_folder());
    let suite = client.request("cwt/scenarios", Value::Null).unwrap()[0].take();
    assert_eq!(suite["folder"], json!(link));
    assert_eq!(suite["features"][0]["file"], json!(link.join("features/a.feature")));
    let rust = client.uri("tests/bdd.rs");
    if !client.diagnostics.contains_key(&rust) {
        client.wait_for("textDocument/publishDiagnostics", |it| it["uri"] == rust);
    }
    let feature = client.uri("features/a.feature");
    assert_eq!(client.diagnostics.keys().collect::<Vec<_>>(), [&feature, &rust]);

    assert_eq!(client.open(elsewhere.root().join("specs/a.feature").to_str().unwrap()).len(), 1);
    assert_eq!(client.diagnostics[&feature], json!([]));
    client.shut_down();
}
