//! Times cwt, cucumber-rs and rstest-bdd side by side and prints Markdown tables.
//!
//! `cargo run --release --manifest-path tools/benchmark/Cargo.toml -- --help`

mod alone;
mod checksum;
mod definitions;
mod figures;
mod files;
mod generated;
mod machine;
mod measure;
mod options;
mod package;
mod plumbing;
mod real;
mod report;
mod rows;
mod side;
mod steps;
mod summary;
mod tool;
mod watch;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::figures::Outcome;
use crate::measure::Bench;
use crate::options::Options;
use crate::package::Package;
use crate::side::Side;

fn main() -> Result<ExitCode> {
    let repo = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .context("this package belongs in the repository's tools/")?;
    let Some(options) = Options::parse(repo)? else {
        print!("{}", options::help());
        return Ok(ExitCode::SUCCESS);
    };

    let machine = machine::describe()?;
    let checkout = |side| options.against.as_deref().filter(|_| side == Side::OtherCwt).unwrap_or(repo);
    let packages = options.sides.iter().map(|&side| Package::create(side, &options.work, checkout(side)));
    let packages = packages.collect::<Result<_>>()?;
    let mut bench = Bench::new(packages, repo);

    let mut results = Vec::new();
    let mut status = ExitCode::SUCCESS;
    for row in options.rows {
        eprintln!("{}: {}", row.name, row.title);
        // One broken row should not cost the minutes spent on the others.
        let outcome = bench.measure(row, options.runs.unwrap_or(row.runs)).unwrap_or_else(|error| {
            eprintln!("  error: {error:#}");
            status = ExitCode::FAILURE;
            Outcome::Absent(format!("FAILED: {error:#}"))
        });
        results.push((row, outcome));
    }
    report::print(&results, options.against.is_some());
    println!("\n{machine}");
    Ok(status)
}
