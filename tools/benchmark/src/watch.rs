//! Times `cargo cwt watch`, from the save of a feature to the result of the scenario that has changed.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use crate::files;
use crate::package::Package;
use crate::rows::Workload;

/// Gives the seconds for each save.
pub fn time_saves(cwt: &Package, repo: &Path, workload: Workload, runs: usize) -> Result<Vec<f64>> {
    let tool = crate::tool::installed(cwt, repo)?;
    workload.prepare(cwt)?;

    let (reader, writer) = io::pipe()?;
    let mut watch = cwt
        .command(tool)
        .args(["cwt", "watch", "--offline", "--target-dir", "target", "--test", workload.steps.test_name()])
        .arg(workload.suite.folder())
        .stdin(Stdio::piped())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let mut output = BufReader::new(reader);
    let times = save_in_turn(&mut output, &cwt.root, workload, runs);
    // If it has ended by itself, `times` has the error.
    let _ = watch.stdin.take().map(|mut keys| keys.write_all(b"q"));
    io::copy(&mut output, &mut io::sink())?;
    watch.wait()?;
    times
}

fn save_in_turn(output: &mut impl BufRead, root: &Path, workload: Workload, runs: usize) -> Result<Vec<f64>> {
    let folder = root.join(workload.suite.folder());
    let total = workload.suite.counts().scenarios;
    let all_pass = format!("No failures in {total} scenarios");
    read_until(output, &all_pass)?;
    let features = files::features_in(&folder)?;
    let mut times = Vec::new();
    for run in 0..runs {
        read_until(output, IDLE)?;
        let path = folder.join(&features[run * features.len() / runs]);
        let text = std::fs::read_to_string(&path)?.replacen("Scenario: ", "Scenario: Edited ", 1);
        let start = Instant::now();
        std::fs::write(&path, text)?;
        // This is each scenario's last step, which is shown when it has run.
        read_until(output, "the checksum is")?;
        times.push(start.elapsed().as_secs_f64());
        read_until(output, &format!("Partial run: 1 of {total}"))?;
        read_until(output, &all_pass)?;
    }
    Ok(times)
}

const IDLE: &str = "Watching for saves";

fn read_until(output: &mut impl BufRead, wanted: &str) -> Result<()> {
    for line in output.lines() {
        let line = line.context("cannot read the watch's output")?;
        if line.contains(wanted) {
            return Ok(());
        }
        ensure!(!line.contains(IDLE), "the watch has not said `{wanted}`");
    }
    bail!("the watch has ended before it said `{wanted}`")
}
