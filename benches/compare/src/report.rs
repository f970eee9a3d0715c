//! The Markdown table.

use crate::measure::{Medians, Outcome, Unit};
use crate::rows::{Row, Target};

const BLANK: &str = "–";

pub fn print(results: &[(&Row, Outcome)]) {
    println!("| Row | Work | Runs | cucumber-rs | cwt | Ratio | Target | Result |");
    println!("|---|---|--:|--:|--:|--:|---|---|");
    let mut notes = String::new();
    for (row, outcome) in results {
        let (cells, note) = match outcome {
            Outcome::Measured(medians) => (cells(medians, row.target), medians.note.as_ref()),
            Outcome::Absent(reason) => (Default::default(), Some(reason)),
        };
        let cells = cells.map(|cell| cell.unwrap_or_else(|| BLANK.to_owned()));
        println!("| `{}` | {} | {} |", row.name, row.title, cells.join(" | "));
        if let Some(note) = note {
            notes += &format!("- `{}`: {note}.\n", row.name);
        }
    }
    println!("\nEach figure is the median of that many runs.");
    if !notes.is_empty() {
        print!("\n{notes}");
    }
}

/// The columns from Runs on.
fn cells(medians: &Medians, target: Option<Target>) -> [Option<String>; 6] {
    let baseline = medians.own_baseline.or(medians.cucumber);
    let share = medians.cwt.zip(baseline).map(|(cwt, base)| cwt / base);
    [
        Some(medians.runs.to_string()),
        medians.cucumber.map(|value| figure(value, medians.unit)),
        medians.cwt.map(|value| figure(value, medians.unit)),
        share.map(|share| match target {
            Some(Target::AtMost(_)) => format!("{}×", three_digits(share)),
            _ => format!("{}× faster", three_digits(share.recip())),
        }),
        target.map(|target| match target {
            Target::TimesFaster(factor) => format!("{factor}× faster"),
            Target::AtMost(limit) => format!("at most {limit}×"),
            Target::Within(limit) => figure(limit, Unit::Seconds),
        }),
        target.and_then(|target| {
            let met = match target {
                Target::TimesFaster(factor) => share?.recip() >= factor,
                Target::AtMost(limit) => share? <= limit,
                Target::Within(limit) => medians.cwt? <= limit,
            };
            Some(if met { "met" } else { "**missed**" }.to_owned())
        }),
    ]
}

fn figure(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Seconds if value < 1.0 => format!("{} ms", three_digits(value * 1e3)),
        Unit::Seconds => format!("{} s", three_digits(value)),
        Unit::Bytes => format!("{} MB", three_digits(value / 1e6)),
    }
}

fn three_digits(value: f64) -> String {
    let decimals = match value {
        ..1.0 => 3,
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(cucumber: Option<f64>, own_baseline: Option<f64>, target: Target) -> String {
        let medians = Medians { unit: Unit::Seconds, runs: 3, cucumber, cwt: Some(0.5), own_baseline, note: None };
        cells(&medians, Some(target)).map(Option::unwrap_or_default).join("|")
    }

    #[test]
    fn judges_each_kind_of_target() {
        assert_eq!(row(Some(20.0), None, Target::TimesFaster(30.0)), "3|20.0 s|500 ms|40.0× faster|30× faster|met");
        assert_eq!(row(Some(2.0), None, Target::AtMost(0.1)), "3|2.00 s|500 ms|0.250×|at most 0.1×|**missed**");
        assert_eq!(row(None, Some(0.05), Target::AtMost(12.0)), "3||500 ms|10.0×|at most 12×|met");
    }

    #[test]
    fn one_side_alone_gets_no_verdict() {
        assert_eq!(row(None, None, Target::TimesFaster(30.0)), "3||500 ms||30× faster|");
    }
}
