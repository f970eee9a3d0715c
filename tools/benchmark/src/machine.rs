//! What the figures were measured on.

use std::env::consts::{ARCH, OS};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result};

pub fn describe() -> Result<String> {
    let cpu = cpu_model().unwrap_or_else(|| "unknown CPU".to_owned());
    let cores = thread::available_parallelism()?;
    let rustc = output_of("rustc", &["--version"]).context("cannot run rustc")?;
    Ok(format!("Machine: {cpu}, {cores} cores, {OS} {ARCH}, {rustc}."))
}

fn cpu_model() -> Option<String> {
    if cfg!(target_os = "macos") {
        return output_of("sysctl", &["-n", "machdep.cpu.brand_string"]);
    }
    let info = fs::read_to_string("/proc/cpuinfo").ok()?;
    let line = info.lines().find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.trim().to_owned())
}
