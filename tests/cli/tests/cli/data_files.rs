//! `@examples(FILE)`

use crate::project::{MODES, Project};

const FEATURE: &str = "Feature: F
  Scenario Outline: <name>
    * I note <name>=<price>
    * a step that <ends>
    @examples(data/a.csv)
    Examples:
    Examples:
      | name   | price | ends   |
      | inline | 0     | passes |

  Scenario: last
    * I note last
";
const CLEAN: &str = "name,price,ends\ntea,\"2,50\",passes\nZoë | <b>,1,fails\n";
const ALL: &str = "tea=2,50, Zoë | <b>=1, inline=0, last";

fn project(csv: impl AsRef<[u8]>) -> Project {
    Project::with(FEATURE).and("features/data/a.csv", csv)
}

#[test]
fn each_row_is_a_scenario_with_its_own_place() {
    for mode in MODES.into_iter().chain(["--engine=treewalk"]) {
        let project = project(CLEAN);
        project
            .run(&[mode, "--test-threads=1", "--deny-warnings", "--report=junit:j", "--report=html:h"])
            .exits(1)
            .says("Zoë | <b>  features/data/a.csv:3")
            .says("Outline: tea  features/data/a.csv:2")
            .says("4 Scenarios (1 failed, 3 passed)");
        assert_eq!(project.journal(), ALL);
        assert!(
            project.read("j").contains("value=\"features/data/a.csv\"") && project.read("h").contains("a.csv\",3]")
        );
    }
}

#[test]
fn rows_are_selected_by_their_places_and_as_failures() {
    let project = project(CLEAN);
    for (argument, ran) in [
        ("features/data/a.csv:2", "tea=2,50"),
        ("features/data/a.csv", "tea=2,50, Zoë | <b>=1"),
        ("features/a.feature:6", "tea=2,50, Zoë | <b>=1"),
        ("features/a.feature:9", "inline=0"),
        ("features/a.feature:11", "last"),
        ("--failed", "Zoë | <b>=1"),
    ] {
        project.run(&["--test-threads=1", argument]);
        assert_eq!(project.journal(), ran, "{argument}");
    }
    project.run(&["features/data/a.csv:1"]).exits(2).warns("there is no scenario at features/data/a.csv:1");
    let project = project.and("c.feature", "Feature: F\n# @examples(b.csv)\nScenario: S\n* I note c\n");
    project.and("b.csv", "").run(&["./b.csv"]).exits(2).warns("no feature takes its examples from b.csv");
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_gives_the_clean_files_scenarios() {
    for (csv, line) in [
        (format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")), 3),
        ("name;price;ends;;\r\n;;;;\r\n tea ;2,50;passes;;\r\n\r\n\"Zoë | <b>\";1;fails;;\r\n;;;;".to_owned(), 5),
        ("sep=;\nname;price;ends\ntea;2,50;passes\rZoë | <b>;1;fails".to_owned(), 4),
        ("\n\nname\tprice\tends\ntea\t2,50\tpasses\nZoë | <b>\t1\tfails".to_owned(), 5),
    ] {
        let project = project(&csv);
        project
            .run(&["--test-threads=1", "--deny-warnings"])
            .exits(1)
            .says(&format!("<b>  features/data/a.csv:{line}\n"));
        assert_eq!(project.journal(), ALL, "{csv:?}");
    }
}

#[test]
fn a_file_that_cannot_be_meant_runs_nothing_and_says_why() {
    for (csv, message) in [
        (&b"name,price,ends\nZo\xeb,1,passes"[..], "features/data/a.csv is not UTF-8"),
        (b"name,price,ends\n,,\n", "the file has no rows"),
        (b"name,price,ends\ntea,2,50,passes", "expected 3 cells, as in the first row, but found 4"),
        (b"name,price,ends\ntea,2", "features/data/a.csv:2"),
        (b"name,price,ends\ntea,1,\"passes\njam,2,fails\n", "a quote in this row is never closed"),
        (b"Prices 2024\nname,price,ends\ntea,1,passes", "no heading is a placeholder"),
    ] {
        let project = project(csv);
        project.run(&[]).exits(2).warns(message);
        assert_eq!(project.journal(), "");
    }
}

#[test]
fn a_tag_that_reads_nothing_is_an_error() {
    for (old, new, message) in [
        ("data/a.csv", "data/b.csv", "there is no file features/data/b.csv"),
        ("data/a.csv", "../a.csv", "it must be in the feature's folder"),
        ("data/a.csv", "\"data/a.csv\"", "the name has quotes"),
        ("@examples", "@example", "reads no file"),
        ("a.csv", "a.xlsx", "save it as CSV"),
        ("    Examples:\n    Examples:", "    Examples:", "these examples have a table too"),
        ("  Scenario: last", "@examples(a.csv)\n  Scenario: last", "nothing would read `@examples(a.csv)`"),
    ] {
        let ran = project(CLEAN).and("features/a.feature", FEATURE.replace(old, new)).run(&[]);
        ran.exits(2).warns(message);
    }
    project(CLEAN).and("features/a.feature", FEATURE.replace("@ex", "@Ex")).run(&[]).exits(2);
}
