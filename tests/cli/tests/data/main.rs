//! Official test data, real suites and known pitfalls, read from the folder `shared` beside the checkout.

mod conformance;
mod pitfalls;
#[expect(dead_code, reason = "the other test targets use the rest")]
#[path = "../cli/project.rs"]
mod project;
mod suites;
mod undefined;

use std::path::{Path, PathBuf};

/// The binary that a `Project` runs.
const PROBE: &str = env!("CARGO_BIN_EXE_probe");

fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path);
    path.canonicalize().unwrap_or_else(|error| panic!("these tests need {}: {error}", path.display()))
}

/// Runs the binary on something in that folder, with one module's definitions.
fn run(path: &str, module: &str, flags: &[&str]) -> project::Ran {
    project::Project::empty().run_with(("PROBE", module), &[&[shared(path).to_str().unwrap()], flags].concat())
}
