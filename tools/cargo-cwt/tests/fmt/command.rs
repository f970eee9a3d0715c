//! Which files are written, how, and what is said.

use crate::Folder;

const UNTIDY: &str = "Feature: F\nScenario: S\n";
const TIDY: &str = "Feature: F\n  Scenario: S\n";

#[test]
fn check_prints_a_diff_and_writes_nothing() {
    let folder = Folder::new();
    let text = "\u{feff}Feature: F\r\nScenario: S\n    * 1\n    * 2\n    * 3\n    * 4\n    * 5\n    * 6\n    * 7\n* 8";
    let ran = folder.write("a.feature", text).write("b.feature", TIDY).fmt(&["--check", "."]);
    assert_eq!(
        ran.stdout,
        "--- a/a.feature\n+++ b/a.feature\n@@ -1,5 +1,5 @@\n \u{feff}Feature: F\r\n-Scenario: S\n+  Scenario: S\n     \
         * 1\n     * 2\n     * 3\n@@ -7,4 +7,4 @@\n     * 5\n     * 6\n     * 7\n-* 8\n\\ No newline at end of file\n\
         +    * 8\n\\ No newline at end of file\n"
    );
    assert_eq!((ran.code, &*ran.stderr), (1, "2 features: 1 to format with `cargo cwt fmt`, 1 already formatted\n"));
    assert_eq!(folder.read("a.feature"), text);

    let ran = folder.fmt(&["."]);
    assert_eq!((ran.code, &*ran.stdout), (0, "formatted a.feature\n"));
    assert!(folder.read("a.feature").starts_with("\u{feff}Feature: F\r\n  Scenario: S\n"));
    let ran = folder.fmt(&["--check", "."]);
    assert_eq!((ran.code, &*ran.stdout), (0, ""));
}

#[test]
fn a_bad_file_is_left_with_its_error_and_the_rest_are_formatted() {
    let folder = Folder::new();
    let broken = "Feature:\nScenario:\n* a\noops\n";
    let latin = b" Feature: caf\xe9\n";
    let ran = folder.write("a.feature", broken).write("b.feature", latin).write("c.feature", UNTIDY).fmt(&["."]);
    assert_eq!(ran.code, 2);
    for part in ["a.feature:4:1", "b.feature is not UTF-8", "1 formatted, 2 left with errors"] {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }
    assert_eq!([folder.read("a.feature"), folder.read("c.feature")], [broken, TIDY]);
    assert_eq!(std::fs::read(folder.path("b.feature")).unwrap(), latin);
}

#[test]
fn a_path_with_no_feature_is_an_error() {
    let folder = Folder::new();
    folder.write("notes/a.md", UNTIDY);
    for (path, error) in [("gone", "cannot read gone"), ("notes", "holds no feature"), ("notes/a.md", "is no feature")]
    {
        let ran = folder.fmt(&["--check", path]);
        assert!(ran.code == 2 && ran.stderr.contains(error), "{}", ran.stderr);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn with_no_path_the_whole_workspace_is_formatted_but_not_what_is_ignored_or_built() {
    let folder = Folder::new();
    folder.write("Cargo.toml", "[workspace]\nmembers = ['member']\n").write(".gitignore", "made/\n");
    folder.write("member/Cargo.toml", "[package]\nname = 'member'\n").write("member/src/lib.rs", "");
    folder.write("out/CACHEDIR.TAG", "").write("vendor/x/.cargo-checksum.json", "");
    let own = ["features/target/a.feature", "member/features/a.feature"];
    let foreign = ["member/made/a.feature", "target/a.feature", "out/a.feature", "vendor/x/a.feature", "._a.feature"];
    own.iter().chain(&foreign).for_each(|name| _ = folder.write(name, UNTIDY));

    assert_eq!(folder.fmt_in("member/src", &[]).code, 0);
    assert_eq!(own.map(|name| folder.read(name)), [TIDY; 2]);
    assert_eq!(foreign.map(|name| folder.read(name)), [UNTIDY; 5]);

    assert_eq!(folder.fmt(&[foreign[0]]).code, 0);
    assert_eq!(folder.read(foreign[0]), TIDY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_and_a_read_only_file_is_left() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    folder.write("real.feature", UNTIDY).write("in/locked.feature", UNTIDY);
    set_permissions(folder.path("real.feature"), Permissions::from_mode(0o640)).unwrap();
    set_permissions(folder.path("in/locked.feature"), Permissions::from_mode(0o444)).unwrap();
    for (link, target) in [("a.feature", "../real.feature"), ("b.feature", "a.feature"), ("loop", "."), ("dead", "x")] {
        symlink(target, folder.path("in").join(link)).unwrap();
    }
    let ran = folder.fmt(&["in"]);
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.starts_with("error: in/locked.feature: the file cannot be written"), "{}", ran.stderr);
    assert!(ran.stderr.ends_with("2 features: 1 formatted, 1 left with errors\n"), "{}", ran.stderr);
    assert_eq!([folder.read("real.feature"), folder.read("in/locked.feature")], [TIDY, UNTIDY]);
    assert!(folder.path("in/a.feature").is_symlink());
    assert_eq!(folder.path("real.feature").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
