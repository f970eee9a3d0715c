//! The rows that time `cargo cwt`, as `cargo install` builds it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::figures::{Figures, Unit, median};
use crate::files;
use crate::package::{Package, Run};
use crate::rows::Workload;

const MESSAGES: &str = "merged.ndjson";

fn folder(cwt: &Package) -> PathBuf {
    cwt.root.with_file_name("tool")
}

fn run_install(cwt: &Package, repo: &Path) -> Result<Run> {
    let mut cargo = cwt.cargo();
    cargo.args(["install", "--locked", "--force", "--path"]).arg(repo.join("tools/cargo-cwt"));
    cwt.time_checked(cargo.arg("--root").arg(folder(cwt)).arg("--target-dir").arg(folder(cwt).join("target")))
}

/// Brings the tool up to date, and gives its path.
pub fn installed(cwt: &Package, repo: &Path) -> Result<PathBuf> {
    run_install(cwt, repo).map(|_| folder(cwt).join("bin/cargo-cwt"))
}

pub fn install(cwt: &Package, repo: &Path, runs: usize) -> Result<Figures> {
    // A timed build must download nothing.
    cwt.time_checked(cwt.cargo().arg("fetch").current_dir(repo))?;
    let cold = |_| files::remove_folder(&folder(cwt)).and_then(|()| Ok(run_install(cwt, repo)?.seconds));
    Ok(Figures::of_cwt(Unit::Seconds, (0..runs).map(cold).collect::<Result<Vec<_>>>()?))
}

pub fn test(cwt: &Package, repo: &Path, workload: Workload, runs: usize) -> Result<Figures> {
    let tool = installed(cwt, repo)?;
    workload.prepare(cwt)?;
    let time = |program: &Path, first: &[&str]| {
        let mut command = cwt.command(program);
        command.args(first).args(["--offline", "--target-dir", "target", "--test", workload.steps.test_name(), "--"]);
        all_passed(cwt.time(command.arg(workload.suite.folder()))?, cwt, workload)
    };
    Figures::in_turn(runs, || time(&tool, &["cwt", "test"]), "`cargo test`", || time("cargo".as_ref(), &["test"]))
}

pub fn merge(cwt: &Package, repo: &Path, workload: Workload, runs: usize) -> Result<Figures> {
    let tool = installed(cwt, repo)?;
    let binary = workload.prepare(cwt)?;
    binary.run_checked(
        &workload.suite.folder(),
        &[&format!("--report=message:{MESSAGES}")],
        workload.suite.counts(),
    )?;
    // The package's other targets have not run.
    let merge =
        |_| all_passed(cwt.time(cwt.command(&tool).args(["cwt", "report", "--partial", MESSAGES]))?, cwt, workload);
    let finished = (0..runs).map(merge).collect::<Result<Vec<_>>>()?;
    let size = megabytes(&cwt.root.join(MESSAGES))?;
    fs::remove_file(cwt.root.join(MESSAGES))?;
    binary.forget_earlier_runs()?;
    let peak = median(finished.iter().map(|run| run.peak_bytes as f64 / 1e6).collect());
    let note = peak.map(|peak| format!("the file has {size} MB, and the peak memory is {peak:.0} MB"));
    Ok(Figures { note, ..Figures::of_cwt(Unit::Seconds, finished.iter().map(|run| run.seconds)) })
}

fn all_passed(run: Run, cwt: &Package, workload: Workload) -> Result<Run> {
    ensure!(run.passed == Some(workload.suite.counts()), "not every scenario has passed; {}", cwt.logs());
    Ok(run)
}

fn megabytes(file: &Path) -> Result<u64> {
    Ok(fs::metadata(file)?.len() / 1_000_000)
}

pub fn first_rebuild(cwt: &Package, repo: &Path, runs: usize) -> Result<Figures> {
    let tool = installed(cwt, repo)?;
    let root = cwt.root.with_file_name("first");
    files::remove_folder(&root)?;
    files::write_if_changed(
        &root.join("Cargo.toml"),
        "[package]\nname = \"first\"\nedition = \"2024\"\n\n[workspace]\n",
    )?;
    files::write_if_changed(&root.join("src/lib.rs"), "")?;
    files::write_if_changed(&root.join("tests/bare.rs"), "#[test]\nfn bare() {}\n")?;
    cwt.time_checked(cwt.command(tool).args(["cwt", "init", "--path"]).arg(repo).current_dir(&root))?;
    let cargo_test = |flags: &[&str]| cwt.time_checked(cwt.cargo().arg("test").args(flags).current_dir(&root));
    cargo_test(&[])?;
    let rebuild = |test: &str| {
        let source = root.join(format!("tests/{test}.rs"));
        files::write_if_changed(&source, "\n".to_owned() + &fs::read_to_string(&source)?)?;
        cargo_test(&["--no-run", "--test", test])
    };
    let figures = Figures::in_turn(runs, || rebuild("bdd"), "a bare `#[test]`", || rebuild("bare"))?;
    let built = fs::read_dir(root.join("target/debug/deps"))?.flatten();
    let programs = built.filter(|file| file.file_name().to_string_lossy().starts_with("bdd-"));
    let size = programs.filter_map(|file| megabytes(&file.path()).ok()).max().context("no program was built")?;
    Ok(Figures { note: Some(format!("the program has {size} MB")), ..figures })
}
