//! The Markdown tables.

use crate::figures::{Figures, Outcome, Unit};
use crate::rows::{Row, Work};
use crate::side::Side;

type Cells = [Option<String>; 2];

pub fn print(results: &[(&Row, Outcome)], has_other_cwt: bool) {
    let (alone, compared) = results.iter().partition(|(row, _)| matches!(row.work, Work::Alone(_)));
    if has_other_cwt {
        print_table("The other checkout | Ratio", compared, other_cwt);
    } else {
        print_table("cucumber-rs | rstest-bdd", compared, peers);
    }
    print_table("Held against | Ratio", alone, baseline);
    println!("Each figure is the median of that many runs. In brackets is how many times cwt's figure a peer's is.\n");
    for (row, outcome) in results {
        if let Outcome::Measured(Figures { note: Some(note), .. }) | Outcome::Absent(note) = outcome {
            println!("- `{}`: {note}.", row.name);
        }
    }
}

fn print_table(last_headings: &str, results: Vec<&(&Row, Outcome)>, last_cells: fn(&Figures) -> Cells) {
    if results.is_empty() {
        return;
    }
    println!("| Row | Work | Runs | cwt | {last_headings} |\n|---|---|--:|--:|--:|--:|");
    for (row, outcome) in results {
        let cells = match outcome {
            Outcome::Measured(figures) => {
                let cwt = figures.median_of(Side::Cwt).map(|value| figure(value, figures.unit));
                [[Some(figures.runs().to_string()), cwt], last_cells(figures)]
            }
            Outcome::Absent(_) => Default::default(),
        };
        let cells: Vec<_> = cells.into_iter().flatten().map(Option::unwrap_or_default).collect();
        println!("| `{}` | {} | {} |", row.name, row.title, cells.join(" | "));
    }
    println!();
}

fn peers(figures: &Figures) -> Cells {
    [Side::CucumberRs, Side::RstestBdd].map(|peer| {
        let value = figures.median_of(peer)?;
        let ratio = figures.median_of(Side::Cwt).map(|cwt| format!(" ({}×)", three_digits(value / cwt)));
        Some(figure(value, figures.unit) + &ratio.unwrap_or_default())
    })
}

fn other_cwt(figures: &Figures) -> Cells {
    let Some((other, cwt)) = figures.median_of(Side::OtherCwt).zip(figures.median_of(Side::Cwt)) else {
        return [None, None];
    };
    [Some(figure(other, figures.unit)), Some(three_digits(cwt / other))]
}

fn baseline(figures: &Figures) -> Cells {
    let Some(((name, value), cwt)) = figures.baseline.zip(figures.median_of(Side::Cwt)) else { return [None, None] };
    [Some(format!("{name}, {}", figure(value, figures.unit))), Some(three_digits(cwt / value))]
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

    fn shown(cells: Cells) -> String {
        cells.map(Option::unwrap_or_default).join("|")
    }

    #[test]
    fn holds_cwt_against_a_peer_or_a_baseline() {
        let figures = Figures::new(Unit::Seconds, [(Side::Cwt, 0.5), (Side::RstestBdd, 20.0)]);
        assert_eq!(shown(peers(&figures)), "|20.0 s (40.0×)");
        assert_eq!(shown(baseline(&figures)), "|");
        assert_eq!(shown(baseline(&Figures { baseline: Some(("threads", 0.2)), ..figures })), "threads, 200 ms|2.50");
    }

    #[test]
    fn a_ratio_above_one_says_that_cwt_has_become_slower() {
        let figures = Figures::new(Unit::Seconds, [(Side::Cwt, 3.0), (Side::OtherCwt, 2.0)]);
        assert_eq!(shown(other_cwt(&figures)), "2.00 s|1.50");
    }

    #[test]
    fn a_peer_alone_gets_no_ratio() {
        assert_eq!(shown(peers(&Figures::new(Unit::Bytes, [(Side::CucumberRs, 2e6)]))), "2.00 MB|");
    }
}
