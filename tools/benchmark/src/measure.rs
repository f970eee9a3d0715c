//! Takes the measurements for a row, of cwt and its peers in turn.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::figures::{Figures, Outcome, Unit};
use crate::generated::Suite;
use crate::package::{Binary, Package, Profile, Run};
use crate::rows::{Row, Work, Workload};
use crate::side::Side;
use crate::steps::Steps;
use crate::summary::Counts;
use crate::{alone, real};

pub struct Bench {
    packages: Vec<Package>,
    repo: PathBuf,
    /// Time and memory are read off the same runs.
    finished: HashMap<(Workload, usize), Vec<(Side, Run)>>,
}

impl Bench {
    pub fn new(packages: Vec<Package>, repo: &Path) -> Self {
        Self { packages, repo: repo.to_owned(), finished: HashMap::new() }
    }

    pub fn measure(&mut self, row: &Row, runs: usize) -> Result<Outcome> {
        let packages: Vec<_> = self.packages.iter().filter(|package| row.work.takes(package.side)).collect();
        let Some(first) = packages.first() else {
            return Ok(Outcome::Absent("skipped: it does not measure that side".into()));
        };
        let figures = match row.work {
            Work::Time(workload) | Work::PeakMemory(workload) => {
                let finished = match self.finished.entry((workload, runs)) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(run_workload(&packages, workload, &[], runs)?),
                };
                match row.work {
                    Work::Time(_) => times(finished),
                    _ => Figures::new(Unit::Bytes, finished.iter().map(|(side, run)| (*side, run.peak_bytes as f64))),
                }
            }
            Work::Report(workload, flag) => times(&run_workload(&packages, workload, &[flag], runs)?),
            Work::ColdBuild => time_builds(&packages, Steps::Editable, Package::discard_build, runs)?,
            Work::Rebuild(steps) => {
                build_all(&packages, steps, Profile::Debug)?;
                time_builds(&packages, steps, Package::edit_one_step, runs)?
            }
            Work::Real(name) => {
                let suite = self.repo.with_file_name("shared").join("suites").join(name);
                if !suite.is_dir() {
                    return Ok(Outcome::Absent(format!("skipped: {} is absent", suite.display())));
                }
                let binaries = build_all(&packages, Steps::CatchAll, Profile::Debug)?;
                let common = real::install_common_files(&suite, name, &binaries)?;
                let finished = run_in_turn(&binaries, &common.folder, &[], common.counts, runs)?;
                Figures { note: Some(common.note), ..times(&finished) }
            }
            Work::Alone(work) => alone::measure(first, &self.repo, work, runs)?,
        };
        Ok(Outcome::Measured(figures))
    }
}

fn run_workload(packages: &[&Package], workload: Workload, flags: &[&str], runs: usize) -> Result<Vec<(Side, Run)>> {
    let binaries = packages.iter().map(|package| workload.prepare(package)).collect::<Result<Vec<_>>>()?;
    run_in_turn(&binaries, &workload.suite.folder(), flags, workload.suite.counts(), runs)
}

/// Times the build that follows `spoil`, and checks that its product works.
fn time_builds(
    packages: &[&Package],
    steps: Steps,
    spoil: fn(&Package, Steps) -> Result<()>,
    runs: usize,
) -> Result<Figures> {
    let proof = Suite::THOUSAND;
    let mut samples = Vec::new();
    for _ in 0..runs {
        for package in packages {
            spoil(package, steps)?;
            let binary = package.build(steps, Profile::Debug)?;
            binary.run_checked(&proof.folder(), &[], proof.counts())?;
            samples.push((package.side, binary.build_time.as_secs_f64()));
        }
    }
    Ok(Figures::new(Unit::Seconds, samples))
}

fn build_all<'p>(packages: &[&'p Package], steps: Steps, profile: Profile) -> Result<Vec<Binary<'p>>> {
    packages.iter().map(|package| package.build(steps, profile)).collect()
}

/// The sides take turns, so that a slow spell on the machine falls on all of them.
fn run_in_turn(
    binaries: &[Binary],
    features: &Path,
    flags: &[&str],
    expected: Counts,
    runs: usize,
) -> Result<Vec<(Side, Run)>> {
    (0..runs)
        .flat_map(|_| binaries)
        .map(|binary| Ok((binary.package.side, binary.run_checked(features, flags, expected)?)))
        .collect()
}

fn times(finished: &[(Side, Run)]) -> Figures {
    Figures::new(Unit::Seconds, finished.iter().map(|(side, run)| (*side, run.seconds)))
}
