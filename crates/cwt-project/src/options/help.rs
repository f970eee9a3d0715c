//! `--help` and `--version`

use std::fmt::Write;

use super::flags::{GROUPS, Variable};

const INTRODUCTION: &str = "\
Runs Gherkin features with cwt.

Usage: cargo test --test TARGET -- [FLAGS] [PATH | FILTER]...

A PATH is a feature file, a folder, a glob or FILE:LINE[:LINE]; the default is features/, or else
tests/features/. Anything else is a FILTER on test names, which are PATH::SCENARIO NAME.
";

const CONCLUSION: &str = "
A flag marked * can also be given in the environment, which other test binaries and cargo-nextest
need: --fail-fast is CWT_FAIL_FAST=1, and --tags @web is CWT_TAGS=@web.

A team's defaults go in .config/cwt.toml, under [profile.default], with the long flags as keys. A flag
beats the environment, which beats the file. --no-FLAG, as in --no-isolate, undoes any of them.

Exit status: 0 if all passed; 1 if a scenario or hook did not; 2 for bad input or an empty selection.

Examples:
  cargo test --test bdd -- features/box.feature:6
  cargo test --test bdd -- --tags '@smoke and not @slow' --report html:report.html
  cargo test --test bdd -- --isolate --timeout 30 --retry 2
  CWT_TAGS=@smoke cargo nextest run
";

/// The text of `--help`.
pub fn help() -> String {
    let mut text = INTRODUCTION.to_owned();
    for (title, flags) in GROUPS {
        let _ = writeln!(text, "\n{title}:");
        for flag in flags.iter().filter(|flag| !flag.help.is_empty()) {
            let short = flag.short.map_or(String::new(), |short| format!("-{short},"));
            let mark = if matches!(flag.variable, Variable::Own | Variable::List) { '*' } else { ' ' };
            let _ = writeln!(text, "  {short:3} --{:20} {mark} {}", format!("{} {}", flag.long, flag.value), flag.help);
        }
    }
    text + CONCLUSION
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_shows_the_same_help() {
        let (page, help) = (include_str!("../../../../docs/flags.md").replace("\r\n", "\n"), super::help());
        assert!(page.contains(&format!("```text\n{help}```")), "docs/flags.md should show:\n{help}");
    }
}
