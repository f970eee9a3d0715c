//! Public feature suites, narrowed to the files that every side reads alike.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files;
use crate::package::Binary;
use crate::summary::Counts;

pub struct CommonFiles {
    /// Relative to each package.
    pub folder: PathBuf,
    pub counts: Counts,
    /// How many files were kept, and how many each side could run.
    pub note: String,
}

/// Copies into each package those files of `suite` on which every binary passes the same number
/// of scenarios and steps. Trying each file alone is the only way to ask a whole process.
pub fn install_common_files(suite: &Path, name: &str, binaries: &[Binary]) -> Result<CommonFiles> {
    let all = files::features_in(suite)?;
    let candidates = Path::new("candidates").join(name);
    install(suite, &all, &candidates, binaries)?;

    let mut kept = Vec::new();
    let mut counts = Counts::default();
    let mut accepted_by = vec![0; binaries.len()];
    for file in &all {
        let mut verdicts = Vec::new();
        for (binary, accepted) in binaries.iter().zip(&mut accepted_by) {
            let passed = binary.run(&candidates.join(file), &[])?.passed;
            *accepted += usize::from(passed.is_some());
            verdicts.push(passed);
        }
        match verdicts[0] {
            Some(passed) if verdicts.iter().all(|&other| other == Some(passed)) => {
                counts.scenarios += passed.scenarios;
                counts.steps += passed.steps;
                kept.push(file.clone());
            }
            _ => {
                let reasons = per_side(binaries, &verdicts, |verdict| match verdict {
                    Some(passed) => format!("passes {passed}"),
                    None => "fails or finds no scenario".to_owned(),
                });
                eprintln!("  left out {}: {reasons}", file.display());
            }
        }
    }

    let accepted = per_side(binaries, &accepted_by, |files| format!("runs {files}"));
    ensure!(!kept.is_empty(), "no file to measure: {accepted}");
    let folder = Path::new("features").join(name);
    install(suite, &kept, &folder, binaries)?;
    let kept = kept.len();
    let all = all.len();
    Ok(CommonFiles { folder, counts, note: format!("{kept} of {all} files ({accepted}), with {counts}") })
}

fn install(suite: &Path, chosen: &[PathBuf], folder: &Path, binaries: &[Binary]) -> Result<()> {
    for binary in binaries {
        let features = chosen.iter().map(|file| Ok((file.clone(), fs::read(suite.join(file))?)));
        files::fill_folder(&binary.package.root.join(folder), features)?;
    }
    Ok(())
}

fn per_side<T>(binaries: &[Binary], values: &[T], describe: impl Fn(&T) -> String) -> String {
    let phrases: Vec<_> = binaries
        .iter()
        .zip(values)
        .map(|(binary, value)| format!("{} {}", binary.package.side.name(), describe(value)))
        .collect();
    phrases.join(", ")
}
