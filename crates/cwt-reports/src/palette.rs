//! Colours.

use anstyle::{AnsiColor, Style};
use cwt_core::diff::LineKind;
use cwt_core::outcome::Status;

/// Colours text, or leaves it as it is.
#[derive(Clone, Copy)]
pub struct Palette {
    /// Whether there are colours.
    pub is_on: bool,
}

impl Palette {
    /// For the names of features, scenarios and lists.
    pub const HEADING: Style = Style::new().bold();
    /// For a file and a line.
    pub const PLACE: Style = Style::new().dimmed();

    /// The colour that stands for a status.
    pub fn style_of(status: Status) -> Style {
        match status {
            Status::Passed => AnsiColor::Green.on_default(),
            Status::Skipped | Status::Ignored | Status::FailedAsExpected => AnsiColor::Cyan.on_default(),
            Status::Pending | Status::Undefined => AnsiColor::Yellow.on_default(),
            _ => AnsiColor::Red.on_default(),
        }
    }

    /// The style of a line in a message that explains this status.
    pub fn style_of_line(kind: LineKind, status: Status) -> Style {
        match kind {
            LineKind::Removed => AnsiColor::Red.on_default(),
            LineKind::Added => AnsiColor::Green.on_default(),
            LineKind::Unchanged => Style::new(),
            LineKind::Other => Self::style_of(status),
        }
    }

    /// Has `write` add text in a style.
    pub fn styled(self, out: &mut String, style: Style, write: impl FnOnce(&mut String)) {
        if !self.is_on {
            return write(out);
        }
        out.push_str(&style.render().to_string());
        write(out);
        out.push_str(&style.render_reset().to_string());
    }

    /// The text in a style.
    pub fn paint(self, style: Style, text: &str) -> String {
        let mut painted = String::new();
        self.styled(&mut painted, style, |out| out.push_str(text));
        painted
    }
}
