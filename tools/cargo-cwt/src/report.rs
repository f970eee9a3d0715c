//! `cargo cwt report`: merges Messages files.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ColorChoice};

#[derive(Args)]
pub struct Arguments {
    /// The files that `--report message:FILE` wrote: of shards, packages or reruns
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write message, junit, json, html or usage; FILE - is stdout
    #[arg(long = "report", value_name = "KIND:FILE")]
    reports: Vec<String>,
    /// Pass although the files do not prove that every selected scenario of every target has run
    #[arg(long)]
    partial: bool,
    /// Whether the summary is in colour
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

pub fn run(Arguments { files, reports, partial, color }: Arguments) -> ExitCode {
    let color = (color != ColorChoice::Auto).then_some(color == ColorChoice::Always);
    crate::merge::report(&files, &reports, partial, color).into()
}
