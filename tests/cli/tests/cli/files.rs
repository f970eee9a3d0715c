//! Files as people save them.

use crate::project::{Project, Ran};

const CLEAN: &str = "\
# language: en
@garden # a comment
Feature: Trees
  # another
  @season.spring
  Scenario Outline: Planting 木
    Given I note <tree>
      \"\"\"
         three
           five
      \"\"\"
      | <tree> | b |
    Examples:
      | tree |
      | дуб |
";

#[test]
fn each_variant_gives_the_clean_file_s_result() {
    let result = |text: &str| {
        let project = Project::with(text);
        (project.run(&["-t", "@garden and @season.spring"]).exits(0).never_warns().untimed(), project.journal())
    };
    let clean = result(CLEAN);
    assert_eq!(clean.1, r#"дуб, [["дуб", "b"]], "   three\n     five""#);
    for variant in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("\n      ", "\n\t\t\t").replace("\n    ", "\n\t\t").replace("\n  ", "\n\t"),
        CLEAN.replace("| ", "|\u{a0}").replace(" |\n", "\u{a0}|\n"),
        CLEAN.replace("|\n", "| \t\n").replace(">\n", ">  \n"),
        format!("{CLEAN}\n\n  "),
    ] {
        assert_eq!(result(&variant), clean, "{variant:?}");
    }
}

#[test]
fn a_file_that_cannot_be_text_is_refused_with_its_name_and_the_cause() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, b"Feature: caf\xe9".to_vec()] {
        Project::empty().and("features/a.feature", bytes).run(&[]).exits(2).warns("features/a.feature is not UTF-8");
    }
    for steps in ["", "* a step that passes\n"] {
        let project = Project::with(&format!("Feature:\nScenario:\n{steps}Then\u{a0}the door is open"));
        project.run(&[]).exits(2).warns("a plain space must follow `Then`, and this is U+00A0");
    }
    Project::with(&CLEAN.replace('\n', "\r"))
        .run(&[])
        .exits(2)
        .warns("features/a.feature end in a bare carriage return");
}

#[cfg(unix)]
#[test]
fn odd_paths_are_found_and_each_file_runs_once() {
    use std::os::unix::fs::symlink;
    let file = |name: &str| crate::project::feature(&[&format!("{name}: a step that passes")]);
    let project =
        Project::with(&file("A")).and("features/b c:3/[d]:4.feature", file("B")).and("features/e.FEATURE", file("E"));
    project.write("features/._a.feature", [0, 5, 22, 0xff]);
    symlink("..", project.path("features/b c:3/loop")).unwrap();
    symlink("self.txt", project.path("features/self.txt")).unwrap();
    symlink("a.feature", project.path("features/z.feature")).unwrap();
    assert_eq!(project.run(&[]).exits(0).scenarios(), "A B E");
    assert_eq!(project.run(&["features/**/*.feature"]).exits(0).scenarios(), "A B");
    assert_eq!(project.run(&["features/b c:3/[d]:4.feature:3"]).exits(0).scenarios(), "B");
    assert_eq!(
        project.run(&["features/a.feature", "./features/a.feature:3", "features/../features/z.feature"]).scenarios(),
        "A"
    );
    symlink("gone", project.path("features/dead.feature")).unwrap();
    project.run(&[]).exits(2).warns("cannot read features/dead.feature");
}

#[test]
fn the_mark_under_an_error_allows_for_wide_characters_and_long_lines() {
    Project::with("@名前 @a b\nFeature:")
        .run(&[])
        .exits(2)
        .warns("features/a.feature:1:5\n")
        .warns("1 | @名前 @a b\n  |       ^^");
    let ran = Project::with(&format!("{} @a b\nFeature:", "@x".repeat(5000)))
        .run(&[])
        .exits(2)
        .warns("features/a.feature:1:10002\n");
    assert!(ran.stderr.len() < 1000);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_and_not_as_a_pass() {
    let project = Project::of(&["A: a step that passes", "B: a step that passes", "C: a step that fails"]);
    let (_, writer) = std::io::pipe().unwrap();
    Ran::from(project.command(&["--test-threads=1"]).stdout(writer.try_clone().unwrap()).output().unwrap())
        .exits(141)
        .never_warns();
    Ran::from(project.command(&["--list"]).stdout(writer).output().unwrap()).exits(0).never_warns();
}
