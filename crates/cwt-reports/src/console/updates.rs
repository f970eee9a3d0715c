//! What the default output says about `--update`.

use std::fmt::Write;

use cwt_core::text::one_line;
use cwt_plan::names::joined;
use cwt_results::update::{Place, Updates};

use crate::palette::Palette;

/// The text for the console. `folder` goes before each path.
pub fn describe(Updates { is_suggested, updated, left }: &Updates, folder: &str, palette: Palette) -> String {
    let mut text = String::new();
    if *is_suggested {
        text.push_str("If the actual values are right, --update writes them into the features.\n\n");
    }
    let show = |Place { path, line }: &Place| format!("  {}:{line}\n", one_line(&joined(folder, path)));
    let updated: String = updated.iter().map(show).collect();
    let left: String =
        left.iter().map(|(place, reason)| format!("{}    {}\n", show(place), one_line(&reason.to_string()))).collect();
    for (heading, lines) in [("Updated (review the changes, then run again):", updated), ("Not updated:", left)] {
        if !lines.is_empty() {
            let _ = writeln!(text, "{}\n{lines}", palette.paint(Palette::HEADING, heading));
        }
    }
    text
}
