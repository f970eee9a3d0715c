//! Takes the measurements for a row.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::generated::Suite;
use crate::package::{Binary, Package, Profile, Run};
use crate::real;
use crate::rows::{Work, Workload};
use crate::side::Side;
use crate::steps::Steps;
use crate::summary::Counts;

pub enum Outcome {
    Measured(Medians),
    /// Why there is no figure.
    Absent(String),
}

pub struct Medians {
    pub unit: Unit,
    pub runs: usize,
    pub cucumber: Option<f64>,
    pub cwt: Option<f64>,
    /// What cwt's figure is held against, where that is not cucumber-rs.
    pub own_baseline: Option<f64>,
    pub note: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
}

pub struct Bench {
    packages: Vec<Package>,
    repo: PathBuf,
    real_suites: PathBuf,
    /// Time and memory are read off the same runs.
    finished: HashMap<(Workload, usize), Vec<(Side, Run)>>,
}

impl Bench {
    pub fn new(packages: Vec<Package>, repo: &Path) -> Self {
        let real_suites = repo.with_file_name("shared").join("suites");
        Self { packages, repo: repo.to_owned(), real_suites, finished: HashMap::new() }
    }

    pub fn measure(&mut self, work: Work, runs: usize) -> Result<Outcome> {
        let medians = match work {
            Work::Time(workload) => run_medians(self.run(workload, runs)?, Unit::Seconds),
            Work::PeakMemory(workload) => run_medians(self.run(workload, runs)?, Unit::Bytes),
            Work::Scale(workload, larger) if let Some(cwt) = self.cwt() => scale(cwt, workload, larger, runs)?,
            Work::Watch(workload) if let Some(cwt) = self.cwt() => {
                let times = crate::watch::time_saves(cwt, &self.repo, workload, runs)?;
                let slowest = times.iter().copied().fold(0.0, f64::max);
                let samples: Vec<_> = times.into_iter().map(|time| (Side::Cwt, time)).collect();
                Medians { note: Some(format!("the slowest took {slowest:.3} s")), ..medians(&samples, Unit::Seconds) }
            }
            Work::Scale(..) | Work::Watch(_) => return Ok(Outcome::Absent("skipped: it measures only cwt".into())),
            Work::ColdBuild => self.time_builds(Package::discard_editable_build, runs)?,
            Work::Rebuild => {
                build_all(&self.packages, Steps::Editable, Profile::Debug)?;
                self.time_builds(Package::edit_one_step, runs)?
            }
            Work::Real(name) => {
                let suite = self.real_suites.join(name);
                if !suite.is_dir() {
                    let reason = format!("skipped: {} is absent", suite.display());
                    return Ok(Outcome::Absent(reason));
                }
                let binaries = build_all(&self.packages, Steps::CatchAll, Profile::Debug)?;
                let common = real::install_common_files(&suite, name, &binaries)?;
                let finished = run_in_turn(&binaries, &common.folder, common.counts, runs)?;
                Medians { note: Some(common.note), ..run_medians(&finished, Unit::Seconds) }
            }
        };
        Ok(Outcome::Measured(medians))
    }

    fn cwt(&self) -> Option<&Package> {
        self.packages.iter().find(|it| it.side == Side::Cwt)
    }

    fn run(&mut self, workload: Workload, runs: usize) -> Result<&[(Side, Run)]> {
        Ok(match self.finished.entry((workload, runs)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let suite = workload.suite;
                for package in &self.packages {
                    suite.write(&package.root)?;
                }
                let binaries = build_all(&self.packages, workload.steps, workload.profile)?;
                entry.insert(run_in_turn(&binaries, &suite.folder(), suite.counts(), runs)?)
            }
        })
    }

    /// Times the build that follows `spoil`, and checks that its product works.
    fn time_builds(&self, spoil: fn(&Package) -> Result<()>, runs: usize) -> Result<Medians> {
        let proof = Suite::Mixed(1);
        let mut samples = Vec::new();
        for _ in 0..runs {
            for package in &self.packages {
                spoil(package)?;
                let binary = package.build(Steps::Editable, Profile::Debug)?;
                proof.write(&package.root)?;
                binary.run_checked(&proof.folder(), proof.counts())?;
                samples.push((package.side, binary.build_time.as_secs_f64()));
            }
        }
        Ok(medians(&samples, Unit::Seconds))
    }
}

fn scale(cwt: &Package, workload: Workload, larger: Suite, runs: usize) -> Result<Medians> {
    let smaller = workload.suite;
    smaller.write(&cwt.root)?;
    larger.write(&cwt.root)?;
    let binary = cwt.build(workload.steps, workload.profile)?;
    let (mut smaller_times, mut larger_times) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        for (suite, times) in [(smaller, &mut smaller_times), (larger, &mut larger_times)] {
            let run = binary.run_checked(&suite.folder(), suite.counts())?;
            times.push(run.time.as_secs_f64());
        }
    }
    let own_baseline = median(smaller_times);
    let scenarios = smaller.counts().scenarios;
    Ok(Medians {
        unit: Unit::Seconds,
        runs,
        cucumber: None,
        cwt: median(larger_times),
        own_baseline,
        note: own_baseline.map(|time| format!("held against cwt's own {time:.3} s for {scenarios} scenarios")),
    })
}

fn build_all(packages: &[Package], steps: Steps, profile: Profile) -> Result<Vec<Binary<'_>>> {
    packages.iter().map(|package| package.build(steps, profile)).collect()
}

/// The sides take turns, so that a slow spell on the machine falls on both.
fn run_in_turn(binaries: &[Binary], features: &Path, expected: Counts, runs: usize) -> Result<Vec<(Side, Run)>> {
    (0..runs)
        .flat_map(|_| binaries)
        .map(|binary| Ok((binary.package.side, binary.run_checked(features, expected)?)))
        .collect()
}

fn run_medians(finished: &[(Side, Run)], unit: Unit) -> Medians {
    let samples: Vec<_> = finished
        .iter()
        .map(|(side, run)| match unit {
            Unit::Seconds => (*side, run.time.as_secs_f64()),
            Unit::Bytes => (*side, run.peak_bytes as f64),
        })
        .collect();
    medians(&samples, unit)
}

fn medians(samples: &[(Side, f64)], unit: Unit) -> Medians {
    let values_of = |wanted| -> Vec<f64> {
        let own = samples.iter().filter(|(side, _)| *side == wanted);
        own.map(|&(_, value)| value).collect()
    };
    let (cucumber, cwt) = (values_of(Side::CucumberRs), values_of(Side::Cwt));
    Medians {
        unit,
        runs: cucumber.len().max(cwt.len()),
        cucumber: median(cucumber),
        cwt: median(cwt),
        own_baseline: None,
        note: None,
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}

#[cfg(test)]
mod tests {
    use super::median;

    #[test]
    fn median_of_odd_even_and_no_samples() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(vec![4.0, 1.0, 9.0, 2.0]), Some(3.0));
        assert_eq!(median(Vec::new()), None);
    }
}
