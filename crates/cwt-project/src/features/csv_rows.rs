//! Reads a CSV file as spreadsheets save it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use cwt_core::diagnostic::{Diagnostic, clip};
use cwt_core::source::Source;

/// A row's line and its cells.
type Row = (u32, Vec<String>);

/// The csv crate lets a quote that is never closed take the rest of the file. So this row is added, and must come back alone.
const LAST_ROW: &str = "\0";

/// The header, and each row that is not empty. `placeholders` are those of the outline.
///
/// The separator is the one that makes most of the headings placeholders.
pub fn read(source: &Arc<Source>, placeholders: &BTreeSet<&str>) -> Result<Vec<Row>, Diagnostic> {
    let text =
        format!("{}\n{LAST_ROW}", without_separator_line(&source.text.replace("\r\n", "\n").replace('\r', "\n")));
    let fitting = |separator: u8| {
        let header = rows(&text, separator).next().unwrap_or_default().1;
        header.iter().filter(|heading| placeholders.contains(heading.as_str())).count()
    };
    let separator = [b',', b';', b'\t'].into_iter().min_by_key(|it| Reverse(fitting(*it))).unwrap_or(b',');
    let mut rows: Vec<_> = rows(&text, separator).collect();
    let error =
        |line, message: &str, help: &str| Diagnostic::error(message).at(source, source.start_of(line)).help(help);
    if let Some((line, _)) = rows.pop().filter(|(_, cells)| *cells != [LAST_ROW]) {
        return Err(error(line, "a quote in this row is never closed", "inside quotes, write `\"\"` for a quote"));
    }
    let [(first_line, header), _, ..] = &rows[..] else {
        return Err(error(
            1,
            "the file has no rows, so it would run nothing",
            "add a row of values under a row of headings",
        ));
    };
    if fitting(separator) == 0 {
        let names = clip(&placeholders.iter().copied().collect::<Vec<_>>().join(", "));
        let help =
            format!("start the file with a row of names ({names}), with commas, semicolons or tabs between them");
        return Err(error(*first_line, "no heading is a placeholder of the outline", &help));
    }
    // A spreadsheet saves each column that has ever been used.
    let width = header.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
    let saved_width = header.len();
    for (line, cells) in &mut rows {
        if cells.len() < width || cells.iter().skip(saved_width).any(|cell| !cell.is_empty()) {
            let message = format!("expected {saved_width} cells, as in the first row, but found {}", cells.len());
            return Err(error(
                *line,
                &message,
                &format!("put a value that holds {:?} in quotes", char::from(separator)),
            ));
        }
        cells.truncate(width);
    }
    Ok(rows)
}

/// Excel takes a first line such as `sep=;` for a setting. Its line break stays, so that the other lines keep their numbers.
fn without_separator_line(text: &str) -> &str {
    ["sep=,", "sep=;", "sep=\t"].iter().find_map(|line| text.strip_prefix(line)).unwrap_or(text)
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let records =
        builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes()).into_records();
    let row = |record: csv::StringRecord| {
        // A record's position is that of the blank lines before it.
        let start = record.position()?;
        let blank = text[start.byte() as usize..].bytes().take_while(|byte| *byte == b'\n').count();
        let cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.iter().any(|cell| !cell.is_empty()).then(|| (start.line() as u32 + blank as u32, cells))
    };
    records.map(|record| record.expect("text in memory is UTF-8, and rows may be of any length")).filter_map(row)
}
