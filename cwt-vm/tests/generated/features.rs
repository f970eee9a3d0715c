//! Features with every construct, whose steps mostly fit the given patterns.

use fastrand::Rng;

use crate::definitions::FUNCTION_COUNT;
use crate::patterns::{Pattern, pick};

/// Some of these headings and values make one placeholder out of another.
const COLUMNS: &[&str] = &["x", "y", "x", "z z", "", "<x>", "a>b"];
const VALUES: &[&str] = &["a", "7", "", "<y>", "<x>", "y", "$1", "fails", r"a\nb", "\"a\""];
const TEMPLATES: &[&str] = &["plain", "<x>", "<y> and <x>", "<<x>>", "<z z>", "<>", "<a>b>", "1 < 2", "<none>"];

pub fn generate(rng: &mut Rng, patterns: &[Pattern]) -> String {
    let mut writer = Writer { rng, patterns, lines: Vec::new() };
    writer.section("Feature");
    for _ in 0..pick(writer.rng, &[0, 0, 1, 2]) {
        writer.section("Rule");
    }
    writer.lines.join("\n")
}

struct Writer<'a> {
    rng: &'a mut Rng,
    patterns: &'a [Pattern],
    lines: Vec<String>,
}

impl Writer<'_> {
    fn heading(&mut self, keyword: &str) {
        for _ in 0..pick(self.rng, &[0, 0, 1, 2]) {
            let tag = match self.rng.u8(..3) {
                0 => format!(
                    "@{}{}",
                    self.rng.usize(..FUNCTION_COUNT),
                    pick(self.rng, &["fails", "skips", "waits", "checks", "ignores"])
                ),
                _ => pick(self.rng, &["@a", "@b", "@c", "@a", "@b", "@c", "@expect-fail"]).to_owned(),
            };
            self.lines.push(tag);
        }
        self.lines.push(format!("{keyword}: {}", pick(self.rng, TEMPLATES)));
    }

    fn section(&mut self, keyword: &str) {
        self.heading(keyword);
        if self.rng.bool() {
            self.lines.push("Background:".into());
            self.steps(3);
        }
        for _ in 0..self.rng.usize(..3) {
            self.heading("Scenario");
            self.steps(5);
            for _ in 0..pick(self.rng, &[0, 0, 1, 2]) {
                self.heading("Examples");
                let width = self.rng.usize(1..4);
                for row in 0..self.rng.usize(..4) {
                    self.row(width, if row == 0 { COLUMNS } else { VALUES });
                }
            }
        }
    }

    fn steps(&mut self, limit: usize) {
        for _ in 0..self.rng.usize(..limit) {
            let keyword = pick(self.rng, &["Given", "When", "Then", "And", "And", "But", "*"]);
            let mut text = self.patterns[self.rng.usize(..self.patterns.len())].text(self.rng);
            if self.rng.u8(..4) == 0 {
                text = text.replacen(['a', '7', '0'], pick(self.rng, TEMPLATES), 1);
            }
            self.lines.push(format!("{keyword} {text}"));
            match self.rng.u8(..12) {
                0 => self.table(),
                1 => self.doc_string(),
                2 => _ = (self.table(), self.doc_string()),
                3 => _ = (self.doc_string(), self.table()),
                _ => {}
            }
        }
    }

    fn row(&mut self, width: usize, cells: &[&str]) {
        let cells: Vec<_> = (0..width).map(|_| pick(self.rng, cells)).collect();
        self.lines.push(format!("| {} |", cells.join(" | ")));
    }

    fn table(&mut self) {
        for _ in 0..self.rng.usize(1..3) {
            self.row(2, TEMPLATES);
        }
    }

    fn doc_string(&mut self) {
        let media_type = pick(self.rng, &["", "json", "<x>"]);
        let content = pick(self.rng, TEMPLATES);
        self.lines.push(format!("```{media_type}\n{content}\n```"));
    }
}
