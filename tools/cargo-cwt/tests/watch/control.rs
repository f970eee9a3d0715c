//! Keys, cancelling and quitting.

use rustix::process::Signal;

use crate::project::{Project, feature};
use crate::screen::Screen;

const A: &str = "features/a.feature";
const B: &str = "features/b.feature";
const AT_THE_GATE: &str =
    "Feature: F\n@messy\nScenario: slow\nThen the gate is open\nScenario: later\n* I note later\n";

#[test]
fn keys_run_all_run_failures_update_and_quit() {
    let project = Project::new("keys");
    let text = feature(&["good", "stale"]) + "Then the text is\n  ```\n  expected\n  ```\n";
    project.write(A, &text).write(B, &feature(&["far"]));
    let mut screen = Screen::of(&project, &[]);
    screen.settles_with(&["1 scenario failing"]);
    assert!(!screen.is_ordinary());
    project.notes();

    screen.press("f");
    screen.settles_with(&["Running the failures", "Partial run: 1 of 3"]);
    assert_eq!(project.notes(), "stale");
    screen.press("a");
    screen.settles_with(&["Running everything"]);
    assert_eq!(project.notes(), "stale good far");
    assert_eq!(project.read(A), text);

    screen.press("u");
    screen.until("Running what has changed in features/a.feature");
    screen.settles_with(&["Partial run: 1 of 3", "No failures in 3 scenarios."]);
    assert_eq!(project.read(A), text.replace("expected", "actual"));
    screen.press("f");
    screen.settles_with(&["There is no failure to run."]);

    screen.press("q");
    assert_eq!(screen.exit_status(), Some(0));
    assert!(screen.is_ordinary());
}

#[test]
fn a_save_cancels_the_run_with_its_clean_up_and_nothing_is_forgotten() {
    let project = Project::new("cancelled");
    project.write(A, AT_THE_GATE).write(B, &feature(&["far"]));
    let mut screen = Screen::of(&project, &["--report", "junit:all.xml"]);
    screen.until("at the gate");
    project.edit(B, "note far", "note near");
    for text in ["Cancelling", "Partial run: 1 of 3", "2 scenarios not run.", "Running everything", "at the gate"] {
        screen.until(text);
    }
    assert_eq!([project.notes(), project.read("all.xml")], ["clean-up near", ""]);

    project.write("gate", "");
    screen.settles_with(&["No failures in 3 scenarios."]);
    assert_eq!(project.notes(), "clean-up later near");
}

#[test]
fn every_way_out_cleans_up_and_restores_the_terminal() {
    let project = Project::new("ended");
    project.write(A, AT_THE_GATE);
    type Ending = fn(&Screen);
    let ways: [(Ending, i32); 3] =
        [(|it| it.press("q"), 0), (|it| it.press("\x03"), 130), (|it| it.signal(Signal::TERM), 130)];
    for (end, status) in ways {
        let mut screen = Screen::of(&project, &[]);
        screen.until("at the gate");
        end(&screen);
        assert_eq!(screen.exit_status(), Some(status));
        assert!(screen.is_ordinary());
        assert_eq!(project.notes(), "clean-up");
    }
}

#[test]
fn arguments_that_cannot_be_watched_are_refused() {
    let project = Project::new("refused");
    for (argument, advice) in [("--update", "press u"), ("--list", "cargo cwt test"), ("-pnone", "`none`")] {
        let mut screen = Screen::of(&project, &[argument]);
        screen.until(advice);
        assert_eq!(screen.exit_status(), Some(2));
    }
}
