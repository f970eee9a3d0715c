//! The markup, styles and script that are the same in every report.

use std::io::{self, Write};

macro_rules! joined {
    ($($file:literal)*) => { concat!($(include_str!(concat!("page/", $file))),*) };
}

pub const HEAD: &str = concat!(
    joined!("head.html"),
    "<style>\n",
    joined!("base.css" "frame.css" "results.css" "features.css" "timing.css"),
    "</style>\n</head>\n",
    joined!("body.html"),
);

/// Each module comes after those that it imports.
const MODULES: &str = joined!(
    "format.js" "dom.js" "highlight.js" "blocks.js" "diff.js" "lazy.js" "markdown.js" "tags.js" "parts.js" "model.js"
    "address.js" "status.js" "attachments.js" "texts.js" "search.js" "findings.js" "steps.js" "results.js" "causes.js" "list.js"
    "document.js" "contents.js" "features.js" "timeline.js" "slowest.js" "header.js" "filters.js" "theme.js" "keys.js"
    "print.js" "app.js"
);

/// Ends the data, and joins the modules into one, which has no need of their imports. So an import takes one line and
/// renames nothing, and no two modules have the same name at their top level.
pub fn write_script(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "</div>\n<script type=\"module\">")?;
    MODULES
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("import "))
        .try_for_each(|line| out.write_all(line.as_bytes()))?;
    writeln!(out, "</script>")
}
