//! Ends a port by building the tests and matching every step, without calling any.

use std::process::ExitCode;

use cargo_metadata::Metadata;

use super::packages::Package;
use crate::targets::tests_with_own_main;

/// Tells whether all is well.
pub fn dry_run(metadata: &Metadata, ported: &[Package<'_>]) -> anyhow::Result<bool> {
    let selection = selection(metadata, ported)?;
    if selection.is_empty() {
        eprintln!("\nNo ported test has `harness = false`, so there is no dry run. Try the port with `cargo test`.");
        return Ok(true);
    }
    let command = format!("cargo cwt test {}", selection.join(" "));
    eprintln!("\n{:>12} `{command} --dry-run`", "Checking");
    let manifest = metadata.workspace_root.join("Cargo.toml");
    let rest = ["--manifest-path", manifest.as_str(), "--dry-run", "--quiet"];
    let status = crate::test::run(selection.iter().map(String::as_str).chain(rest).map(Into::into))?;
    let has_passed = status == ExitCode::SUCCESS;
    if has_passed {
        eprintln!("\nEvery step has its definition. Run the scenarios with `{command}`.");
    } else if status == ExitCode::from(crate::test::BUILD_FAILED) {
        eprintln!(
            "\nThe files are ported, but they do not compile yet. Mend the errors, and run `{command} --dry-run`.\n\
             In cwt's repository, docs/porting-cucumber-rs.md says what takes the place of each part of cucumber-rs."
        );
    } else {
        eprintln!(
            "\nThe files are ported, but the dry run has failed. Mend what it shows, and run `{command}`.\n\
             If it shows an undefined step, cucumber-rs was skipping the rest of that scenario. \
             Define the step, or tag the scenario `@ignore`.\n\
             If .config/cwt.toml has `include-ignored = true`, use another tag, and leave that out with the key `tags`.\n\
             A `main` that starts several runs stops at the first that fails, so there may be more to find."
        );
    }
    Ok(has_passed)
}

/// Cargo's flags for the tests of the ported packages, and of the packages that take steps from those.
fn selection(metadata: &Metadata, ported: &[Package<'_>]) -> anyhow::Result<Vec<String>> {
    let is_ported = |name: &str| ported.iter().any(|package| *package.metadata.name == name);
    let mut flags = Vec::new();
    for package in &metadata.packages {
        if !is_ported(&package.name) && !package.dependencies.iter().any(|it| is_ported(&it.name) && it.path.is_some())
        {
            continue;
        }
        let names = tests_with_own_main(package)?;
        // Naming each test also reaches one that has `test = false`.
        for test in package.targets.iter().filter(|target| target.is_test() && names.contains(&target.name)) {
            let choice = (metadata.packages.len() > 1).then(|| ["-p".to_owned(), package.name.to_string()]);
            let features = test.required_features.iter().map(|feature| {
                let owner = if feature.contains('/') { String::new() } else { format!("{}/", package.name) };
                ["--features".to_owned(), owner + feature]
            });
            for flag in choice.into_iter().chain([["--test".to_owned(), test.name.clone()]]).chain(features) {
                if !flags.contains(&flag) {
                    flags.push(flag);
                }
            }
        }
    }
    Ok(flags.concat())
}
