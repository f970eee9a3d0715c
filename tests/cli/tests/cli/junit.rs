//! JUnit as Jenkins and GitLab read it.

use crate::project::{MODES, Project, Ran, feature};

/// `CLASSNAME: NAME` for each case.
fn cases(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    cases.map(|case| ["classname", "name"].map(|name| case.attribute(name).unwrap()).join(": ")).collect()
}

/// The path in each `[[ATTACHMENT|PATH]]`.
pub fn attachments(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let logs = document.descendants().filter(|node| node.has_tag_name("system-out")).filter_map(|node| node.text());
    let paths = logs.flat_map(str::lines).filter_map(|line| line.strip_prefix("[[ATTACHMENT|")?.strip_suffix("]]"));
    paths.map(str::to_owned).collect()
}

pub fn files_in(project: &Project, folder: &str) -> usize {
    std::fs::read_dir(project.path(folder)).map_or(0, Iterator::count)
}

#[test]
fn a_path_has_no_dot_at_which_jenkins_would_split_it() {
    let text = feature(&["A: a step that passes"]);
    let project = Project::empty()
        .and("Cargo.toml", "[package]\nname = 'shop'")
        .and("features/v1.2/pay.feature", &text)
        .and("features/v1_2/pay.feature", &text)
        .and("features/stock.feature.md", "# Feature: F\n## Scenario: A\n* Given a step that passes");
    assert_eq!(
        cases(&project.run(&["--report=junit:-"]).exits(0).stdout),
        ["shop.features/stock: A", "shop.features/v1_2/pay: A", "shop.features/v1_2/pay #2: A"]
    );
}

#[test]
fn a_name_has_its_rule_and_its_examples_whatever_is_selected() {
    let project = Project::with(
        "Feature: F\nScenario: S\nRule: One\nScenario: S\nRule: Two\nScenario: S\n\
         Scenario Outline: O\nExamples: Small\n| n |\n| 1 |\n| 2 |\nExamples:\n| n |\n| 3 |\n",
    );
    let expected = ["S", "One - S", "Two - S", "Two - O - Small", "Two - O - Small #2", "Two - O"];
    let expected = expected.map(|name| format!("features/a: {name}"));
    assert_eq!(cases(&project.run(&["--report=junit:-"]).exits(0).stdout), expected);
    assert_eq!(cases(&project.run(&["--report=junit:-", "features/a.feature:11"]).exits(0).stdout), expected[4..5]);
}

#[test]
fn attachments_are_files_beside_the_report_and_the_picture_is_first() {
    for mode in MODES {
        let project = Project::of(&["A: I attach 1 kB; I attach things; I attach 2 kB; a step that fails"]);
        project.run(&[mode, "--report=junit:out/j.xml"]).exits(1);
        let files = attachments(&project.read("out/j.xml"));
        let contents: Vec<_> = files.iter().map(|path| std::fs::read(path).unwrap()).collect();
        assert_eq!(contents, [vec![1, 2, 3], vec![7; 2000], vec![7; 1000]]);
        assert!(files[0].contains("shot-") && files[0].ends_with(".png"), "{files:?}");
        project.run(&[mode, "--report=junit:-"]).exits(1).never_says("[[ATTACHMENT");
    }
}

#[test]
fn under_gitlab_an_attachment_s_path_starts_at_the_checkout() {
    let project = Project::of(&["A: I attach things"]);
    project.run_with(("CI_PROJECT_DIR", project.path("").to_str().unwrap()), &["--report=junit:out/j.xml"]).exits(0);
    let files = attachments(&project.read("out/j.xml"));
    assert!(files[0].starts_with("out/j.xml.attachments/shot-") && project.path(&files[0]).is_file(), "{files:?}");
}

#[test]
fn the_folder_has_the_attachments_of_all_parts_and_of_no_earlier_run() {
    let project = Project::of(&["A: I attach 1 kB", "B: I attach 2 kB"]).and("j.xml.attachments/notes.txt", "mine");
    for (run, scenario, count) in [("first", "A", 1), ("first", "B", 2), ("second", "B", 1)] {
        let name = format!("features/a.feature::{scenario}");
        let mut command = project.command(&["--exact", &name, "--report=junit:j.xml"]);
        command.envs([("NEXTEST", "1"), ("NEXTEST_RUN_ID", run), ("NEXTEST_TEST_NAME", &name)]);
        Ran::from(command.output().unwrap()).exits(0);
        let files = attachments(&project.read("j.xml"));
        assert!(files.iter().all(|path| project.path(path).is_file()), "{files:?}");
        assert_eq!((files.len(), files_in(&project, "j.xml.attachments")), (count, count + 1));
    }
}

#[test]
fn an_attachment_that_cannot_be_saved_is_named_and_fails_nothing() {
    let project = Project::of(&["A: I attach things"]).and("j.xml.attachments", "a file");
    project.run(&["--report=junit:j.xml"]).exits(0);
    assert!(project.read("j.xml").contains("cannot save the attachment"));
}
