//! Writes indented XML in which every value stays text.

use std::io::{self, Write};

use cwt_core::text::{one_line, visible};

/// Names with their values, which are not escaped yet.
pub type Attributes<'a> = [(&'static str, &'a str)];

pub struct Xml<'o> {
    out: &'o mut dyn Write,
    /// The elements that have yet to be closed.
    open: Vec<&'static str>,
}

impl<'o> Xml<'o> {
    pub fn begin(out: &'o mut dyn Write) -> io::Result<Self> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        Ok(Self { out, open: Vec::new() })
    }

    /// Starts an element that holds all that is written until [`close`](Self::close).
    pub fn open(&mut self, name: &'static str, attributes: &Attributes<'_>) -> io::Result<()> {
        self.start_tag(name, attributes)?;
        self.open.push(name);
        writeln!(self.out, ">")
    }

    pub fn close(&mut self) -> io::Result<()> {
        let name = self.open.pop().expect("an element is open");
        writeln!(self.out, "{}</{name}>", self.indent())
    }

    pub fn empty(&mut self, name: &str, attributes: &Attributes<'_>) -> io::Result<()> {
        self.start_tag(name, attributes)?;
        writeln!(self.out, "/>")
    }

    /// Writes an element that holds only this text.
    pub fn text(&mut self, name: &str, attributes: &Attributes<'_>, text: &str) -> io::Result<()> {
        self.start_tag(name, attributes)?;
        writeln!(self.out, ">{}</{name}>", escaped(&visible(text)))
    }

    fn start_tag(&mut self, name: &str, attributes: &Attributes<'_>) -> io::Result<()> {
        write!(self.out, "{}<{name}", self.indent())?;
        for (name, value) in attributes {
            // A reader would turn a bare tab into a space.
            write!(self.out, r#" {name}="{}""#, escaped(&one_line(value)).replace('\t', "&#9;"))?;
        }
        Ok(())
    }

    fn indent(&self) -> String {
        "  ".repeat(self.open.len())
    }
}

/// The text must have no control characters but tabs and line feeds, since XML cannot hold them even escaped.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&apos;"),
            // Nor can it hold these two.
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

#[test]
fn markup_and_control_characters_stay_text() -> io::Result<()> {
    let (mut out, text) = (Vec::new(), "<a b=\"'&amp;\">]]>\t\n\0\u{ffff}");
    let mut xml = Xml::begin(&mut out)?;
    xml.open("outer", &[])?;
    xml.text("inner", &[("value", text)], text)?;
    xml.close()?;
    let markup = "&lt;a b=&quot;&apos;&amp;amp;&quot;&gt;]]&gt;";
    let inner = format!("<inner value=\"{markup}&#9;\\n\\0\u{fffd}\">{markup}\t\n\\0\u{fffd}</inner>");
    assert_eq!(String::from_utf8_lossy(&out).split_once('\n').unwrap().1, format!("<outer>\n  {inner}\n</outer>\n"));
    Ok(())
}
