//! Keeps what a report shows of a long text short.

/// The start and the end of a long text, for a report.
pub fn shortened(text: &str) -> String {
    const LINES_AT_EACH_END: usize = 20;
    const WIDTH: usize = 500;
    let cut =
        |line: &&str| line.char_indices().nth(WIDTH).map_or((*line).to_owned(), |(at, _)| format!("{}…", &line[..at]));
    let lines: Vec<_> = text.lines().collect();
    let (start, rest) = lines.split_at(lines.len().min(LINES_AT_EACH_END));
    let (middle, end) = rest.split_at(rest.len().saturating_sub(LINES_AT_EACH_END));
    let left_out = (!middle.is_empty()).then(|| format!("… {} more lines", middle.len()));
    start.iter().map(cut).chain(left_out).chain(end.iter().map(cut)).collect::<Vec<_>>().join("\n")
}
