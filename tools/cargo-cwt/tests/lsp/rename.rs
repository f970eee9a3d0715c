//! `cargo cwt rename`, which is the server's rename on saved files.

use std::process::Command;

use crate::project::Project;
use crate::target_folder;

const RUST: &str = "#[cwt::given(\"I buy {int} pear(s)\")]\nfn buy(_: u32) {}\n#[cwt::given(\"I sell {int} figs\")]\nfn sell(_: u32) {}\ncwt::main!();\n";
const FILES: [(&str, &str); 3] = [
    ("tests/bdd.rs", RUST),
    ("features/a.feature", "\u{feff}Feature: A\r\nScenario: B\r\nGiven I buy 1 pear\r\nAnd I sell 2 figs\r\n"),
    ("features/wip/b.feature", "Feature: B\nScenario: C\nGiven I buy <n> pears\nExamples:\n| n |\n| 2 |\n"),
];

fn project() -> Project {
    let project = Project::with("renaming", RUST);
    project.write(".config/cwt.toml", "[profile.default]\nexclude = \"wip\"\n[profile.ci]\nexclude = []");
    FILES.iter().for_each(|(path, text)| project.write(path, text));
    project
}

fn texts(project: &Project) -> [String; 3] {
    FILES.map(|(path, _)| std::fs::read_to_string(project.root().join(path)).unwrap())
}

/// The exit status, and all that is printed.
fn rename(project: &Project, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-cwt"));
    command.args(["cwt", "rename"]).args(arguments).current_dir(project.root());
    let output = command.env("CARGO_TARGET_DIR", target_folder()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn the_attribute_and_every_step_change_and_nothing_else() {
    let project = project();
    let (status, diff) = rename(&project, &["--dry-run", "I buy {int} pear(s)", "we order {int} pear(s)"]);
    assert!(status == 0 && diff.contains("-Given I buy <n> pears\n+Given we order <n> pears\n"), "{diff}");
    assert_eq!(texts(&project), FILES.map(|(_, text)| text));

    let changed = "changed features/a.feature\nchanged features/wip/b.feature\nchanged tests/bdd.rs\n";
    assert_eq!(rename(&project, &["I buy {int} pear(s)", "we order {int} pear(s)"]), (0, changed.to_owned()));
    assert_eq!(texts(&project), FILES.map(|(_, text)| text.replace("I buy", "we order")));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_refusal_says_why_and_changes_no_file() {
    let project = project();
    for (old, new, reason) in [
        ("I buy 3 pears", "I get 3 pears", "did you mean `I buy {int} pear(s)`?"),
        ("I buy {int} pears", "I get {int} pears", "did you mean `I buy {int} pear(s)`?"),
        ("I buy {int} pear(s)", "I buy pears", "keep the pattern's arguments"),
        ("I buy {int} pear(s)", "I sell {int} figs", "a.feature:3: `I sell 1 figs` would be ambiguous"),
    ] {
        let (status, printed) = rename(&project, &[old, new]);
        assert!(status == 2 && printed.contains(reason), "{printed}");
        assert_eq!(texts(&project), FILES.map(|(_, text)| text));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn a_file_that_cannot_be_written_takes_back_the_others() {
    let project = project();
    let last = project.root().join("tests/bdd.rs");
    let mut permissions = last.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(last, permissions).unwrap();
    let (status, printed) = rename(&project, &["I buy {int} pear(s)", "we order {int} pear(s)"]);
    assert!(status == 2 && printed.contains("no file has been changed"), "{printed}");
    assert_eq!(texts(&project), FILES.map(|(_, text)| text));
}
