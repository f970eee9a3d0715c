//! `cargo cwt`: comfort around `cargo test`. Each subcommand has a module of its name.

mod fmt;
mod format;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Cargo passes the subcommand's own name first.
#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
enum Cargo {
    /// The companion tool of cwt, the Cucumber for Rust
    #[command(subcommand, version)]
    Cwt(Command),
}

#[derive(Subcommand)]
enum Command {
    /// Indent features and align their tables
    Fmt(fmt::Arguments),
}

fn main() -> ExitCode {
    let Cargo::Cwt(command) = Cargo::parse();
    run(command).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        // As for the test binary, this stands for bad input.
        ExitCode::from(2)
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Fmt(arguments) => fmt::run(&arguments),
    }
}
