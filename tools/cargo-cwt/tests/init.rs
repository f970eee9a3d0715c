//! Runs `cargo cwt init` on new packages. The tutorial's test builds and runs what it writes.

mod folder;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::folder::Folder;

const TOOL: &str = env!("CARGO_BIN_EXE_cargo-cwt");
const GIT: [&str; 2] = ["--git", "https://example.org/cwt"];
const MANIFEST: &str = "[package]\nname = \"shop\" # as on the sign\nedition = \"2021\"\n";
const DEPENDENCY: &str = "\n[dev-dependencies]\ncwt-bdd = { git = \"https://example.org/cwt\" }\n";
const TARGET: &str = "\n[[test]]\nname = \"bdd\"\nharness = false\n";
const PROFILE: &str = include_str!("profile.toml.txt");

impl Folder {
    fn package(manifest: &str) -> Self {
        let folder = Self::new();
        folder.write("Cargo.toml", manifest).write("src/lib.rs", "");
        folder
    }

    /// Each file's text, and `None` for each folder.
    fn contents(&self) -> BTreeMap<PathBuf, Option<String>> {
        let paths =
            ignore::WalkBuilder::new(self.0.path()).hidden(false).build().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), std::fs::read_to_string(path).ok())).collect()
    }

    fn run(&self, tool: &Path, folder: &str, arguments: &[&str]) -> (Option<i32>, String) {
        let output = Command::new(tool).args(["cwt", "init"]).args(arguments).current_dir(self.path(folder)).output();
        let output = output.unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }

    #[track_caller]
    fn init(&self, folder: &str, arguments: &[&str]) -> String {
        let (code, said) = self.run(TOOL.as_ref(), folder, arguments);
        assert_eq!(code, Some(0), "{said}");
        said
    }

    #[track_caller]
    fn refuses(&self, arguments: &[&str], reason: &str) {
        let before = self.contents();
        let (code, said) = self.run(TOOL.as_ref(), "", arguments);
        assert!(code == Some(2) && said.contains(reason), "{code:?}: {said}");
        assert_eq!(self.contents(), before);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn adds_each_part_once() {
    let package = Folder::package(MANIFEST);
    package.init("src", &GIT);
    assert_eq!(package.read("Cargo.toml"), [MANIFEST, DEPENDENCY, TARGET, PROFILE].concat());
    assert!(package.read("tests/bdd.rs").ends_with("cwt::main!();\n"));
    assert!(package.read("features/box.feature").starts_with("Feature: Boxes"));
    assert!(package.read(".config/cwt.toml").ends_with("\nisolate = true\n"));

    let before = package.contents();
    assert!(package.init("", &GIT).contains("has cwt already"));
    assert_eq!(package.contents(), before);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn keeps_a_manifest_as_windows_saves_it() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let package = Folder::package(&windows(MANIFEST));
    package.init("", &GIT);
    assert_eq!(package.read("Cargo.toml"), windows(&[MANIFEST, DEPENDENCY, TARGET, PROFILE].concat()));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn adds_to_inline_tables() {
    let package = Folder::package(&format!("test = []\ndev-dependencies = {{}}\n{MANIFEST}"));
    package.init("", &GIT);
    let start = "test = [{ name = \"bdd\", harness = false }]\n\
                 dev-dependencies = { cwt-bdd = { git = \"https://example.org/cwt\" } }\n";
    assert_eq!(package.read("Cargo.toml"), [start, MANIFEST, PROFILE].concat());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn overwrites_nothing() {
    let package = Folder::package(MANIFEST);
    package.write("tests/bdd.rs", "#[test]\nfn mine() {}\n").write("features/box.feature", "Feature: Mine\n");
    package.refuses(&GIT, "choose another name with --name");

    assert!(package.init("", &[GIT[0], GIT[1], "--name", "specs"]).contains("will fail until"));
    assert!(package.read("tests/specs.rs").contains("cwt::main!"));
    assert_eq!(package.read("tests/bdd.rs"), "#[test]\nfn mine() {}\n");
    assert_eq!(package.read("features/box.feature"), "Feature: Mine\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn does_not_hide_the_features_in_tests() {
    let package = Folder::package(MANIFEST);
    package.write("tests/features/mine.feature", "Feature: Mine\n").init("", &GIT);
    assert!(package.path("tests/features/box.feature").exists() && !package.path("features").exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn takes_back_what_it_wrote_when_a_later_part_fails() {
    Folder::package(MANIFEST)
        .write("features", "a file, where the folder should go")
        .refuses(&GIT, "no file has been changed");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn refuses_what_would_not_work() {
    let package = Folder::package(MANIFEST);
    package.refuses(&[], "say where cwt comes from");
    package.refuses(&["--git", "git@example.org:cwt"], "starts with `https://`");
    package.refuses(&["--git", "src"], "write `--git file://");
    package.refuses(&["--path", "."], "the folder of the package `cwt-bdd`");
    package.refuses(&["--name", "../bdd"], "a name starts with a letter");
    Folder::package("[package]\nname = \"old\"\n").refuses(&GIT, "2015 edition");
    Folder::package(&format!("{MANIFEST}[dev-dependencies]\ncucumber = \"0.21\"\n")).refuses(&GIT, "cargo cwt migrate");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn finds_the_member_and_its_way_to_cwt() {
    let root = "[workspace]\nmembers = [\"crates/*\"]\nexclude = [\"cwt\"]\n\
                [workspace.dependencies]\ncwt-bdd = { path = \"cwt\" }\n";
    let workspace = Folder::package(root);
    for (folder, name) in [("crates/shop", "shop"), ("crates/till", "till"), ("cwt", "cwt-bdd")] {
        workspace.write(&format!("{folder}/Cargo.toml"), MANIFEST.replace("shop", name));
        workspace.write(&format!("{folder}/src/lib.rs"), "");
    }
    workspace.refuses(&[], "with -p: shop, till");
    workspace.refuses(&["-p", "shpo"], "no package `shpo`");

    assert!(workspace.init("crates/shop/src", &[]).contains("`cargo test -p shop`"));
    assert!(workspace.read("crates/shop/Cargo.toml").contains("cwt-bdd = { workspace = true }"));
    workspace.init("", &["-p", "till", "--path", "cwt"]);
    assert!(workspace.read("crates/till/Cargo.toml").contains("cwt-bdd = { path = \"../../cwt\" }"));
    assert_eq!(workspace.read("Cargo.toml"), [root, PROFILE].concat());
    assert!(!workspace.read("crates/shop/Cargo.toml").contains("profile"));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn takes_cwt_from_where_the_tool_was_installed() {
    // In the target folder, since a hard link cannot cross file systems and a fresh copy may be too busy to run.
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let tool = home.path().join("bin").join(Path::new(TOOL).file_name().unwrap());
    std::fs::create_dir(tool.parent().unwrap()).unwrap();
    std::fs::hard_link(TOOL, &tool).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    for (source, dependency) in [
        ("git+https://example.org/cwt?tag=v1#0123abc", "git = \"https://example.org/cwt\", tag = \"v1\"".to_owned()),
        ("registry+https://example.org/index", format!("version = \"{version}\"")),
    ] {
        let record = format!("[v1]\n\"cargo-cwt {version} ({source})\" = [\"cargo-cwt\"]\n");
        std::fs::write(home.path().join(".crates.toml"), record).unwrap();
        let package = Folder::package(MANIFEST);
        let (_, said) = package.run(&tool, "", &[]);
        assert!(package.read("Cargo.toml").contains(&format!("cwt-bdd = {{ {dependency} }}")), "{said}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn writes_settings_only_where_they_change_nothing_that_is_there() {
    let init_beside = |path: &str, text: &str| {
        let workspace = Folder::new();
        workspace.write("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\n");
        for member in ["a", "b"] {
            workspace.write(&format!("{member}/Cargo.toml"), MANIFEST.replace("shop", member));
            workspace.write(&format!("{member}/src/lib.rs"), "");
        }
        workspace.write(path, text).init("a", &GIT);
        assert_eq!(workspace.read(path), text);
        workspace.contents().values().flatten().any(|text| text.contains("isolate = true"))
    };
    assert!(init_beside(".config/nextest.toml", ""));
    for path in [".config/cwt.toml", "a/.config/cwt.toml", "b/.config/cwt.toml", "cwt.toml"] {
        assert!(!init_beside(path, "[profile.default]\nretry = 1\n"), "{path}");
    }
    for dependency in [DEPENDENCY, "\n[dev-dependencies]\ncucumber = \"0.21\"\n"] {
        assert!(!init_beside("b/Cargo.toml", &(MANIFEST.replace("shop", "b") + dependency)), "{dependency}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Windows cargo, which Wine does not have")]
fn updates_only_the_locked_packages_that_are_too_old_for_cwt() {
    let manifest = |name: &str, version: &str, dependencies: &str| {
        format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n[dependencies]\n{dependencies}")
    };
    let run = |folder: &Folder, program: &str, arguments: &str| {
        let output = Command::new(program).args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    let library = Folder::package(&manifest("cwt-bdd", "0.2.0", "a = '1.1'\nb = '1.1'\nc = '1'\n"));
    for arguments in ["init", "add .", "-c user.name=test -c user.email=test@example.org commit -m files"] {
        run(&library, "git", arguments);
    }
    let package = Folder::package(&manifest("shop", "0.1.0", "a = '1'\nb = '1'\nc = '1'\n"));
    package.write(".cargo/config.toml", "source.crates-io.replace-with = 'own'\nsource.own.directory = 'registry'\n");
    let publish = |version: &str| {
        for name in ["a", "b", "c"] {
            let folder = format!("registry/{name}-{version}");
            package.write(&format!("{folder}/Cargo.toml"), manifest(name, version, ""));
            package
                .write(&format!("{folder}/src/lib.rs"), "")
                .write(&format!("{folder}/.cargo-checksum.json"), r#"{"files":{}}"#);
        }
    };
    publish("1.0.0");
    run(&package, env!("CARGO"), "generate-lockfile");
    publish("1.1.0");

    let url = url::Url::from_file_path(library.path("")).unwrap();
    assert!(package.init("", &["--git", url.as_str()]).contains("in Cargo.lock, since cwt needs later versions"));
    run(&package, env!("CARGO"), "metadata --locked --format-version 1");
    assert!(package.read("Cargo.lock").contains("name = \"c\"\nversion = \"1.0.0\""));
}
