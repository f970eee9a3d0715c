//! Tags that the settings add to scenarios.

use crate::project::{Project, feature};

fn with_rules(rules: &str) -> Project {
    Project::of(&["A: a step that passes", "@wip B: a step that fails"])
        .and("features/more/b.feature", feature(&["C: a step that passes", "@wip D: a step that passes"]))
        .and(".config/cwt.toml", rules)
}

#[test]
fn a_rule_tags_what_fits_all_its_conditions() {
    for (conditions, expected) in [
        ("paths = 'features/more'", "C D"),
        ("paths = ['features/**/b.feature', 'features/a.feature']\nname = '^[AC]$'", "A C"),
        ("paths = 'features/more'\ntags = '@wip'", "D"),
        ("", "A B C D"),
    ] {
        let project = with_rules(&format!("[[profile.default.tag]]\nadd = '@x @y'\n{conditions}"));
        assert_eq!(project.run(&["-t", "@x and @y"]).scenarios(), expected);
    }
}

#[test]
fn added_tags_decide_as_written_ones_do_in_every_engine_and_process() {
    let project = with_rules(
        "[[profile.default.tag]]\nadd = ['@ignore']\nname = 'B'\n\n[[profile.ci.tag]]\nadd = '@hooked'\nname = 'A'\n",
    );
    project.run(&[]).exits(0).says("1 ignored");
    assert_eq!(project.journal(), "");
    for way in [&[][..], &["--isolate"], &["--engine", "treewalk"]] {
        project.run(&[&["--profile", "ci", "-v"], way].concat()).exits(0).says("@hooked from .config/cwt.toml:5");
        assert_ne!(project.journal(), "");
    }
    project.run(&["--profile", "ci", "--engine", "both"]).exits(0);
}

#[test]
fn a_failure_is_the_same_one_under_a_profile_that_adds_tags() {
    let project = with_rules("[[profile.ci.tag]]\nadd = '@timeout(60)'\n");
    project.run(&["--profile", "ci"]).exits(1);
    assert_eq!(project.run(&["--failed"]).exits(1).never_warns().scenarios(), "B");
}

#[test]
fn a_rule_that_cannot_work_is_refused_at_its_place() {
    for (keys, reason) in [
        ("add = 'serial'", "each tag starts with `@`"),
        ("add = '@timeout(soon)'", "will not do for `add`"),
        ("add = '@serial'\npaths = 'features/gone'", "nothing is found there"),
        ("add = '@serial'\nname = '('", "will not do for `name`"),
        ("add = '@serial'\npath = 'features'", "`path` is no key"),
        ("name = 'A'", "adds no tag"),
    ] {
        with_rules(&format!("[[profile.default.tag]]\n{keys}")).run(&[]).exits(2).warns(reason).warns("cwt.toml:");
    }
    with_rules("[profile.default]\ntag = '@web'").run(&[]).exits(2).warns("the key is `tags`");
}

#[test]
#[cfg(unix)]
fn a_feature_that_is_linked_into_a_folder_is_in_it() {
    let project = with_rules("[[profile.default.tag]]\nadd = '@x'\npaths = 'features/more'");
    project.write("kit/e.feature", feature(&["E: a step that passes"]));
    std::os::unix::fs::symlink(project.path("kit/e.feature"), project.path("features/more/e.feature")).unwrap();
    assert_eq!(project.run(&["-t", "@x"]).exits(0).scenarios(), "C D E");
}
