//! Drives the real binary, as a user does, in a folder of its own for each test.

mod authoring;
mod baseline;
mod bazel;
mod ci_formats;
mod control;
mod data_files;
mod durations;
mod ending;
mod failed_list;
mod false_passes;
mod files;
mod github;
mod heavy_suites;
mod hosted;
mod isolation;
mod junit;
mod libtest;
mod limits;
mod lint;
mod longest_first;
mod mixed;
mod mutate;
mod output;
mod overhead;
mod own_runs;
mod project;
mod readers;
mod repl;
mod reports;
mod runners;
mod selection;
mod settings;
mod shared_reports;
#[cfg(unix)]
mod signals;
mod sleeping;
mod strays;
mod suites;
mod tag_rules;
mod threads;
mod tools;
mod undefined;
mod update;

/// The binary that a `Project` runs.
const PROBE: &str = env!("CARGO_BIN_EXE_probe");
