//! Merges the Messages files that `cargo cwt report` is given, and judges whether they make a whole.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use cwt_core::diagnostic::Diagnostic;
use cwt_reports::print_notes;
use cwt_results::ledger::Fault;

use super::merged::{Merged, merge};
use super::messages;
use super::proof::{self, Gap};
use super::stream::Stream;

/// It fails only if a file cannot be read. Whatever else is wrong is in the ledger.
pub fn merge_files(files: &[PathBuf], accepts_partial: bool) -> Result<Merged, Diagnostic> {
    let mut streams = read_files(files)?;
    let dry_runs = remove_dry_runs(&mut streams);
    let mut merged = merge(&streams.iter().collect::<Vec<_>>())?;
    merged.ledger.faults.extend(dry_runs.into_iter().map(Fault::Crash));
    let gaps = proof::gaps(&streams);
    if accepts_partial {
        merged.ledger.accept_partial(gaps.into_iter().map(|gap| gap.what).collect());
    } else {
        let ledger = &merged.ledger;
        let has_errors = ledger.problems.iter().any(Diagnostic::is_error);
        let has_failed = has_errors || ledger.scenarios.failures() > 0 || !ledger.faults.is_empty();
        // The failure that has stopped a run says enough about the scenarios after it.
        for Gap { what, help, .. } in gaps.into_iter().filter(|gap| !(gap.is_implied && has_failed)) {
            let lines = [&what, &help, "to accept less than the whole, pass --partial"];
            let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
            merged.ledger.faults.push(Fault::Gap(lines.join("\n")));
        }
    }
    if let names @ [_, ..] = &proof::with_less_proof(&streams)[..] {
        print_notes(&[format!(
            "a missing scenario or target may go unnoticed, since an earlier cwt or another Cucumber has written \
             results in {}",
            names.join(", ")
        )]);
    }
    Ok(merged)
}

/// A file that is given twice, or a copy of one, counts once.
fn read_files(files: &[PathBuf]) -> Result<Vec<Stream>, Diagnostic> {
    let mut seen = BTreeSet::new();
    let mut streams = Vec::new();
    for file in files {
        let name = file.display().to_string();
        let cannot_read = |error| Diagnostic::error(format!("cannot read {name}: {error}"));
        let mut hasher = DefaultHasher::new();
        let mut count = 0;
        let input: Box<dyn Read> =
            if name == "-" { Box::new(io::stdin()) } else { Box::new(File::open(file).map_err(cannot_read)?) };
        let lines = BufReader::with_capacity(64 << 10, input).split(b'\n');
        let mut lines =
            lines.map(|line| line.map_err(cannot_read).inspect(|line| line.hash(&mut hasher))).inspect(|_| count += 1);
        let stream = messages::read(&name, &mut lines)?;
        if count == 0 || seen.insert((count, hasher.finish())) {
            streams.push(stream);
        }
    }
    Ok(streams)
}

/// Takes the dry runs out if there is a real one, and gives a fault for each.
fn remove_dry_runs(streams: &mut [Stream]) -> Vec<String> {
    let is_real = |stream: &&Stream| stream.runs.iter().any(|run| !run.plan.is_dry_run);
    let Some(real) = streams.iter().find(is_real).map(|stream| stream.name.clone()) else { return Vec::new() };
    let mut faults = Vec::new();
    for Stream { name, runs, .. } in streams {
        if runs.extract_if(.., |run| run.plan.is_dry_run).count() > 0 {
            faults.push(format!("the runs do not fit: {name} has a dry run, and {real} has a real one"));
        }
    }
    faults
}
