//! Between offsets in bytes and the protocol's lines and characters.

use gen_lsp_types::{Position, Range};

use crate::file::Span;

/// What a position's `character` counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// The client's favourite, or else the protocol's default.
    pub fn chosen_from(offered: &serde_json::Value) -> Self {
        let known =
            |name: &serde_json::Value| [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|it| name == it.name());
        offered.as_array().into_iter().flatten().find_map(known).unwrap_or(Self::Utf16)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn units(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

pub struct Lines<'t> {
    text: &'t str,
    /// To the protocol, a carriage return alone ends a line too.
    starts: Vec<usize>,
    encoding: Encoding,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str, encoding: Encoding) -> Self {
        let breaks = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(breaks.map(|(at, _)| at + 1)).collect(), encoding }
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let units: usize = self.text[self.starts[line]..offset].chars().map(|c| self.encoding.units(c)).sum();
        Position { line: line as u32, character: units as u32 }
    }

    pub fn range(&self, span: &Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// A position past the end of its line or of the text, or inside a character, moves back to the nearest place.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() };
        let mut units = 0;
        let before = self.text[start..].chars().take_while(|c| {
            units += self.encoding.units(*c);
            !matches!(c, '\n' | '\r') && units <= character as usize
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_counts_its_own_units() {
        let text = "a\r\nb\r前😀x\n";
        for (encoding, character) in [(Encoding::Utf8, 7), (Encoding::Utf16, 3), (Encoding::Utf32, 2)] {
            let lines = Lines::new(text, encoding);
            let position = Position { line: 2, character };
            assert_eq!(lines.position(text.find('x').unwrap()), position);
            assert_eq!(lines.offset(position), text.find('x').unwrap());
        }
    }

    #[test]
    fn an_odd_position_moves_back() {
        let offset = |line, character| Lines::new("😀b\r\nc", Encoding::Utf16).offset(Position { line, character });
        assert_eq!([offset(0, 1), offset(0, 99), offset(9, 0)], [0, 5, 8]);
    }
}
