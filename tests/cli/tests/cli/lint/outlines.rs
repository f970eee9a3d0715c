//! Outlines whose Examples are missing.

use crate::project::Project;

#[test]
fn an_outline_without_examples_runs_once_as_it_is_written() {
    let project = Project::with("Feature: F\n  Scenario Outline: S\n    * I note <tune> in <b>bold</b>");
    project.run(&[]).exits(0);
    assert_eq!(project.journal(), "<tune> in <b>bold</b>");
}
