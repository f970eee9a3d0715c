//! Lays out an error or a warning as rustc does.

use anstyle::{AnsiColor, Style};
use cwt_core::diagnostic::Diagnostic;
use cwt_core::source::{Location, Source};
use cwt_core::text::{one_line, one_line_in_order, width};
use cwt_plan::names::joined;

use crate::palette::Palette;

/// How many characters of a line are shown on each side of a problem.
const CONTEXT: usize = 100;
const CUT: &str = "...";
const MARGIN: Style = AnsiColor::BrightBlue.on_default().bold();

/// A problem with the line that it is about, as the console and the reports show it.
pub fn render(problem: &Diagnostic, is_coloured: bool) -> String {
    render_in("", problem, is_coloured)
}

/// The same, with a folder before the path of its place.
pub fn render_in(folder: &str, problem: &Diagnostic, is_coloured: bool) -> String {
    let palette = Palette { is_on: is_coloured };
    let (level, colour) =
        if problem.is_error() { ("error", AnsiColor::BrightRed) } else { ("warning", AnsiColor::Yellow) };
    let style = colour.on_default().bold();
    let mut text = palette.paint(style, level);
    text += &palette.paint(Palette::HEADING, &format!(": {}", hanging(&problem.message, level.len() + ": ".len())));

    let number = problem.place.as_ref().map(|(_, location)| location.line.to_string()).unwrap_or_default();
    let blank = " ".repeat(number.len());
    let margin = |label: &str, sign: &str| format!("\n{}", palette.paint(MARGIN, &format!("{label}{sign}")));
    if let Some((source, location)) = &problem.place {
        let (before, word, after) = excerpt(source, *location);
        text += &margin(&blank, "--> ");
        text += &format!("{}:{number}:{}", one_line(&joined(folder, &source.path)), location.column.max(1));
        text += &margin(&blank, " |");
        text += &margin(&number, " |");
        text += format!(" {before}{word}{after}").trim_end();
        text += &margin(&blank, " | ");
        text += &" ".repeat(width(&before));
        text += &palette.paint(style, &"^".repeat(width(&word).max(1)));
    }
    if let Some(help) = &problem.help {
        text += &margin(&blank, " |");
        text += &margin(&blank, " = ");
        text += &palette.paint(Palette::HEADING, "help");
        text += &format!(": {}", hanging(help, blank.len() + " = help: ".len()));
    }
    text
}

/// Indents all lines but the first.
fn hanging(text: &str, indent: usize) -> String {
    text.split('\n').map(shown).collect::<Vec<_>>().join(&format!("\n{}", " ".repeat(indent)))
}

/// A terminal's tab stops would move a word away from the marks under it.
fn shown(text: &str) -> String {
    one_line_in_order(text).replace('\t', "    ")
}

/// The place's line in three parts, of which the second is the word there.
fn excerpt(source: &Source, Location { line, column }: Location) -> (String, String, String) {
    let line = source.line(line);
    let offset = |characters: usize| line.char_indices().nth(characters).map_or(line.len(), |(offset, _)| offset);
    let column = (column as usize).saturating_sub(1);
    let (start, at, end) = (offset(column.saturating_sub(CONTEXT)), offset(column), offset(column + CONTEXT));
    let word_end = line[at..end].find(char::is_whitespace).map_or(end, |length| at + length);
    let cut = |is_cut: bool| if is_cut { CUT } else { "" };
    let before = cut(start > 0).to_owned() + &shown(&line[start..at]);
    (before, shown(&line[at..word_end]), shown(&line[word_end..end]) + cut(end < line.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quoted line and the marks under it, for a problem in this column.
    fn marked(line: &str, column: u32) -> Vec<String> {
        let problem =
            Diagnostic::error("e").at(&Source::new("a.feature", line.to_owned()), Location { line: 1, column });
        render(&problem, false).lines().skip(3).map(|line| line["1 |".len()..].to_owned()).collect()
    }

    #[test]
    fn every_part_lines_up() {
        let source = Source::new("a\nb.feature", "\n".repeat(9) + "Given a step");
        let problem = Diagnostic::warning("one\ntwo").help("three\nfour");
        assert_eq!(render(&problem, false), "warning: one\n         two\n |\n = help: three\n         four");
        let placed = [
            "warning: one",
            "         two",
            r"  --> a\nb.feature:10:9",
            "   |",
            "10 | Given a step",
            "   |         ^^^^",
            "   |",
            "   = help: three",
            "           four",
        ];
        assert_eq!(render(&problem.at(&source, Location { line: 10, column: 9 }), false), placed.join("\n"));
    }

    #[test]
    fn the_marks_stay_under_their_word() {
        assert_eq!(marked("\t名前 wide", 5), ["     名前 wide", "          ^^^^"]);
        assert_eq!(marked("名前 wide", 1), [" 名前 wide", " ^^^^"]);
        assert_eq!(marked("\x1b\u{202e} x", 4), [r" \u{1b}\u{202e} x", "                ^"]);
        assert_eq!(marked("end", 40), [" end", "    ^"]);
        assert_eq!(marked("", 1), ["", " ^"]);
    }

    #[test]
    fn a_message_cannot_steer_the_terminal() {
        let problem = Diagnostic::error("\x1b[0m\u{202e}").help("\u{2066}");
        assert_eq!(render(&problem, false), "error: \\u{1b}[0m\\u{202e}\n |\n = help: \\u{2066}");
    }

    #[test]
    fn a_long_line_is_cut_on_both_sides() {
        let shown = marked(&format!("{0} x {0}", "é".repeat(500)), 502);
        assert_eq!(shown, [format!(" ...{} x {}...", "é".repeat(99), "é".repeat(98)), " ".repeat(104) + "^"]);
    }
}
