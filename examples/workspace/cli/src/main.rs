//! `split-bill CENTS FILE` prints the share of each person whom the file names.

use std::process::ExitCode;

fn main() -> ExitCode {
    match shares(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(lines) => {
            print!("{lines}");
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}

fn shares(arguments: &[String]) -> Result<String, String> {
    let [cents, path] = arguments else { return Err("usage: split-bill CENTS FILE".to_owned()) };
    let cents = cents.parse().map_err(|_| format!("`{cents}` is not a number of cents"))?;
    let names = std::fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let shares = split::by_dividing(cents, names.lines().count()).ok_or_else(|| format!("{path} names nobody"))?;
    Ok(names.lines().zip(shares).map(|(name, share)| format!("{name} pays {share}\n")).collect())
}
