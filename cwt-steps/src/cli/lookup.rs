//! Finds a program by its name: the package's own first, and then on PATH.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::Result;

const OF_CARGO: &str = "CARGO_BIN_EXE_";

pub fn find(name: &str, search_path: Option<&OsString>, folder: &Path) -> Result<PathBuf> {
    if let Some(path) = env::var_os(format!("{OF_CARGO}{name}")) {
        return Ok(path.into());
    }
    // Older cargo and debuggers name no programs. The build folder also has those of other packages, which may be stale.
    let built = build_folder().map(|folder| folder.join(format!("{name}{}", env::consts::EXE_SUFFIX)));
    if let Some(built) = built.filter(|built| built.is_file() && own_programs().iter().any(|own| own == name)) {
        return Ok(built);
    }
    let found =
        which::which_in_all(name, search_path, folder).into_iter().flatten().find(|it| it.parent() != build_folder());
    found.ok_or_else(|| {
        let own = if own_programs().is_empty() { "no program".to_owned() } else { own_programs().join(", ") };
        format!("there is no program `{name}` on PATH, and this package builds {own}").into()
    })
}

/// The PATH that programs get. It starts with the build folder, so that a script calls the program under test, and not
/// one that is installed.
pub fn search_path() -> Option<OsString> {
    static PATH: LazyLock<Option<OsString>> = LazyLock::new(|| {
        let inherited = env::var_os("PATH").unwrap_or_default();
        env::join_paths(build_folder().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited))).ok()
    });
    PATH.clone()
}

/// The test program is in a folder of this, such as `deps`.
fn build_folder() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| Some(env::current_exe().ok()?.parent()?.parent()?.to_owned()));
    FOLDER.as_deref()
}

/// Cargo starts a test in its package's folder, and a debugger may not.
pub fn package_folder() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| ".".into(), PathBuf::from)
}

/// The names of the package's programs, as cargo gives them.
fn own_programs() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| ask_cargo().unwrap_or_default());
    &NAMES
}

fn ask_cargo() -> Option<Vec<String>> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(package_folder());
    let metadata: Value = serde_json::from_slice(&cargo.output().ok()?.stdout).ok()?;
    let manifest = package_folder().join("Cargo.toml").canonicalize().ok()?;
    let is_own = |package: &&Value| {
        package["manifest_path"]
            .as_str()
            .is_some_and(|path| Path::new(path).canonicalize().is_ok_and(|it| it == manifest))
    };
    let targets = metadata["packages"].as_array()?.iter().find(is_own)?["targets"].as_array()?;
    Some(
        targets
            .iter()
            .filter(|it| it["kind"][0] == "bin")
            .filter_map(|it| Some(it["name"].as_str()?.to_owned()))
            .collect(),
    )
}
