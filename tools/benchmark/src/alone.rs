//! The rows that hold cwt against itself, the ideal schedule, or a tool that is no Cucumber.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::figures::{Figures, Unit, median};
use crate::files;
use crate::package::{Binary, Package, Run};
use crate::rows::{Alone, Workload};
use crate::tool;

const SHARDS: usize = 4;
const DURATIONS: &str = "durations.ndjson";

pub fn measure(cwt: &Package, repo: &Path, work: Alone, runs: usize) -> Result<Figures> {
    match work {
        Alone::Against { workload, flags, baseline, called } => {
            let binary = workload.prepare(cwt)?;
            let other = baseline.prepare(cwt)?;
            Figures::in_turn(runs, || run(&binary, workload, flags), called, || run(&other, baseline, &[]))
        }
        Alone::DryRun(workload) => {
            let binary = workload.prepare(cwt)?;
            let dry_run = || {
                let run = binary.run(&workload.suite.folder(), &["--dry-run"])?;
                ensure!(run.is_success, "the dry run has failed; {}", cwt.logs());
                Ok(run)
            };
            Figures::in_turn(runs, dry_run, "the plain run", || run(&binary, workload, &[]))
        }
        Alone::Nextest(workload, report) => nextest(cwt, workload, report, runs),
        Alone::ToolTest(workload) => tool::test(cwt, repo, workload, runs),
        Alone::Merge(workload) => tool::merge(cwt, repo, workload, runs),
        Alone::FirstRebuild => tool::first_rebuild(cwt, repo, runs),
        Alone::Install => tool::install(cwt, repo, runs),
        Alone::CpuTime(workload, flags) => {
            let finished = repeat(&workload.prepare(cwt)?, workload, flags, runs)?;
            Ok(Figures::of_cwt(Unit::Seconds, finished.iter().map(|run| run.cpu_seconds)))
        }
        Alone::PeakMemory(workload) => {
            let finished = repeat(&workload.prepare(cwt)?, workload, &[], runs)?;
            Ok(Figures::of_cwt(Unit::Bytes, finished.iter().map(|run| run.peak_bytes as f64)))
        }
        Alone::SecondRun(workload) => second_run(&workload.prepare(cwt)?, workload, runs),
        Alone::Shards(workload) => shards(&workload.prepare(cwt)?, workload, runs),
        Alone::Plumbing(job, profile) => crate::plumbing::measure(cwt, repo, job, profile, runs),
        Alone::Watch(workload) => {
            let times = crate::watch::time_saves(cwt, repo, workload, runs)?;
            let slowest = times.iter().copied().fold(0.0, f64::max);
            Ok(Figures {
                note: Some(format!("the slowest took {slowest:.3} s")),
                ..Figures::of_cwt(Unit::Seconds, times)
            })
        }
    }
}

fn run(binary: &Binary, workload: Workload, flags: &[&str]) -> Result<Run> {
    binary.run_checked(&workload.suite.folder(), flags, workload.suite.counts())
}

fn repeat(binary: &Binary, workload: Workload, flags: &[&str], runs: usize) -> Result<Vec<Run>> {
    (0..runs).map(|_| run(binary, workload, flags)).collect()
}

fn nextest(cwt: &Package, workload: Workload, report: &str, runs: usize) -> Result<Figures> {
    workload.prepare(cwt)?;
    // nextest hands no paths on, so a profile names them.
    let settings = format!("[profile.nextest]\npaths = ['{}']\n", workload.suite.folder().display());
    files::write_if_changed(&cwt.root.join(".config/cwt.toml"), settings)?;
    let time = |report: Option<&str>| {
        let mut cargo = cwt.cargo();
        cargo.args(["nextest", "run", "--offline", "--target-dir", "target", "--test", workload.steps.test_name()]);
        cargo.env("CWT_PROFILE", "nextest").envs(report.map(|report| ("CWT_REPORT", report)));
        cwt.time_checked(&mut cargo)
    };
    let figures = Figures::in_turn(runs, || time(Some(report)), "no report", || time(None));
    files::remove_folder(&cwt.root.join(".config"))?;
    figures
}

fn second_run(binary: &Binary, workload: Workload, runs: usize) -> Result<Figures> {
    let mut first_times = Vec::new();
    let mut times = Vec::new();
    for _ in 0..runs {
        binary.forget_earlier_runs()?;
        first_times.push(run(binary, workload, &[])?.seconds);
        times.push(run(binary, workload, &[])?.seconds);
    }
    Ok(Figures {
        baseline: Some(("the ideal", ideal_seconds(workload, 1)?)),
        note: median(first_times).map(|time| format!("the first run took {time:.2} s")),
        ..Figures::of_cwt(Unit::Seconds, times)
    })
}

fn shards(binary: &Binary, workload: Workload, runs: usize) -> Result<Figures> {
    run(binary, workload, &["--report", &format!("message:{DURATIONS}")])?;
    let by_count = longest_shard(binary, workload, &[])?;
    let times = (0..runs).map(|_| longest_shard(binary, workload, &["--durations", DURATIONS]));
    Ok(Figures {
        baseline: Some(("the ideal", ideal_seconds(workload, SHARDS)?)),
        note: Some(format!("without `--durations`, the longest took {by_count:.2} s")),
        ..Figures::of_cwt(Unit::Seconds, times.collect::<Result<Vec<_>>>()?)
    })
}

/// Each shard runs alone and with no history, as on a fresh machine of its own.
fn longest_shard(binary: &Binary, workload: Workload, flags: &[&str]) -> Result<f64> {
    let mut longest = 0.0_f64;
    let mut scenarios = 0;
    for number in 1..=SHARDS {
        binary.forget_earlier_runs()?;
        let shard = format!("--shard={number}/{SHARDS}");
        let run = binary.run(&workload.suite.folder(), &[flags, &[&shard]].concat())?;
        scenarios += run.passed.with_context(|| format!("{shard} has failed"))?.scenarios;
        longest = longest.max(run.seconds);
    }
    let expected = workload.suite.counts().scenarios;
    ensure!(scenarios == expected, "the shards ran {scenarios} scenarios, not {expected}");
    Ok(longest)
}

/// No schedule can end before the longest scenario does, or before each core has done an equal share.
fn ideal_seconds(workload: Workload, machines: usize) -> Result<f64> {
    let cores = machines * std::thread::available_parallelism()?.get();
    let (total, longest) = (0..workload.suite.counts().scenarios)
        .map(|scenario| workload.suite.blocked_milliseconds(scenario) as f64 / 1e3)
        .fold((0.0, 0.0_f64), |(total, longest), time| (total + time, longest.max(time)));
    Ok(longest.max(total / cores as f64))
}
