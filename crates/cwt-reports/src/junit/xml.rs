//! Keeps every value text, whatever characters it has.

use std::borrow::Cow;
use std::io::{self, Write};

use cwt_core::text::{one_line, start_within, visible};
use quick_xml::escape::{escape, partial_escape};
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::name::QName;
use quick_xml::{ElementWriter, Writer};

/// libxml2, which GitLab reads reports with, refuses a file in which one text has 10 MB. GitLab takes 30 MB in all.
const MAX_TEXT_BYTES: usize = 1_000_000;

pub fn writer<W: Write>(out: W) -> Writer<W> {
    Writer::new_with_indent(out, ' ', 2)
}

/// What `write` writes, indented as it will be inside this many elements.
pub fn nested(depth: usize, write: impl FnOnce(&mut Writer<Vec<u8>>) -> io::Result<()>) -> io::Result<String> {
    let mut xml = writer(Vec::new());
    (0..depth).try_for_each(|_| xml.write_event(Event::Start(BytesStart::new("outer"))))?;
    xml.get_mut().clear();
    write(&mut xml)?;
    String::from_utf8(xml.into_inner()).map_err(io::Error::other)
}

pub fn element<'a, W: Write>(
    xml: &'a mut Writer<W>,
    name: &'a str,
    attributes: &[(&str, &str)],
) -> ElementWriter<'a, W> {
    attributes.iter().fold(xml.create_element(name), |element, (name, value)| {
        element.with_attribute(Attribute { key: QName(name), value: attribute_value(value).into() })
    })
}

/// A value as it stands between an attribute's quotes.
pub fn attribute_value(value: &str) -> String {
    // A reader would turn a bare tab into a space.
    escape(allowed(&one_line(value))).replace('\t', "&#9;")
}

pub fn text(text: &str) -> BytesText<'static> {
    let text = allowed(&shortened(&visible(text), MAX_TEXT_BYTES));
    // Every scenario's log comes through here, and unoptimized a search is much quicker than the escaping.
    let has_markup = text.contains('<') || text.contains('>') || text.contains('&');
    BytesText::from_escaped(if has_markup { partial_escape(text).into_owned() } else { text })
}

/// A longer text keeps its start and its end, and says how much is missing between them.
pub fn shortened(text: &str, max_bytes: usize) -> Cow<'_, str> {
    if text.len() <= max_bytes {
        return text.into();
    }
    let start = start_within(text, max_bytes / 2);
    let end = &text[start_within(text, text.len() - max_bytes / 2).len()..];
    format!("{start}[… {} bytes left out …]{end}", text.len() - start.len() - end.len()).into()
}

/// XML cannot hold these two even escaped, nor the control characters that `visible` has spelled out.
#[expect(clippy::collapsible_str_replace, reason = "unoptimized, the search for one character is much quicker")]
fn allowed(text: &str) -> String {
    text.replace('\u{fffe}', "\u{fffd}").replace('\u{ffff}', "\u{fffd}")
}

#[test]
fn markup_and_control_characters_stay_text() -> io::Result<()> {
    let value = "<a b=\"'&amp;\">]]>\t\n\0\u{ffff}";
    let written =
        nested(1, |xml| element(xml, "inner", &[("value", value)]).write_text_content(text(value)).map(drop))?;
    let markup = "&lt;a b=&quot;&apos;&amp;amp;&quot;&gt;]]&gt;";
    let content = "&lt;a b=\"'&amp;amp;\"&gt;]]&gt;";
    assert_eq!(written, format!("\n  <inner value=\"{markup}&#9;\\n\\0\u{fffd}\">{content}\t\n\\0\u{fffd}</inner>"));
    Ok(())
}
