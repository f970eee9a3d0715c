//! Replaces whole lines of a text.

/// One line of the old text, and the lines that take its place. None has a line end.
#[derive(Clone)]
pub struct Replacement {
    pub line: u32,
    pub with: Vec<String>,
}

/// New lines end as the line that they replace does. The replacements must be in file order.
pub fn replace(text: &str, replacements: &[Replacement]) -> String {
    let mut replacements = replacements.iter().peekable();
    let mut result = String::with_capacity(text.len());
    // A line end is written only when another line follows, since the last line may have none.
    let mut pending_end = "";
    let mut last_end = "\n";
    for (number, (whole, line)) in (1..).zip(text.split_inclusive('\n').zip(text.lines())) {
        if whole.len() > line.len() {
            last_end = &whole[line.len()..];
        }
        let mut push = |line: &str| result.extend([std::mem::replace(&mut pending_end, last_end), line]);
        match replacements.next_if(|replacement| replacement.line == number) {
            Some(replacement) => replacement.with.iter().for_each(|line| push(line)),
            None => push(line),
        }
    }
    result + if text.ends_with('\n') { pending_end } else { "" }
}

/// The white space that a line starts with.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(crate::gherkin::is_space).len()]
}
