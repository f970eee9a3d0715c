//! `cargo cwt`: comfort around `cargo test`. Each subcommand has a module of its name.

mod debug_info;
mod dependency;
mod diff;
mod files;
mod fmt;
mod init;
mod judge;
mod layout;
mod lock_file;
mod manifest;
mod merge;
mod migrate;
mod rename;
mod report;
mod selection;
mod targets;
mod test;
mod update;
mod walk;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;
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
    /// Give a package cwt, a test target, a feature and its steps
    Init(init::Arguments),
    /// Port the workspace from cucumber-rs
    Migrate(migrate::Arguments),
    /// Indent features and align their tables
    Fmt(fmt::Arguments),
    /// Give a step definition a new pattern, and reword its steps in every feature
    Rename(rename::Arguments),
    /// Run the workspace's cwt targets as one run, with cargo's flags and cwt's
    #[command(disable_help_flag = true)]
    Test {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// The same, again on each save
    #[command(disable_help_flag = true)]
    Watch {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    #[command(name = targets::DESCRIBE, hide = true)]
    DescribeLaunch {
        program: PathBuf,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Merge Messages files into any report; the exit status is the merged verdict
    Report(report::Arguments),
    /// Serve an editor, on standard input and output
    Lsp {
        /// Some editors pass this, and it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

fn main() -> ExitCode {
    let Cargo::Cwt(command) = Cargo::parse();
    run(command).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        // As for the test binary, this means bad input.
        ExitCode::from(2)
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Init(arguments) => init::run(&arguments),
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Rename(arguments) => rename::run(&arguments),
        // clap drops a `--` that comes first, and here it has a meaning.
        Command::Test { .. } => test::run(std::env::args_os().skip(3)),
        Command::Watch { .. } => watch::run(std::env::args_os().skip(3)),
        Command::DescribeLaunch { program, .. } => {
            println!("{}", targets::describe(program)?);
            Ok(ExitCode::SUCCESS)
        }
        Command::Report(arguments) => Ok(report::run(arguments)),
        Command::Lsp { stdio: _ } => cwt_lsp::serve(layout::format).map(|()| ExitCode::SUCCESS),
    }
}
