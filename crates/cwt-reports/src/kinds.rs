//! The format that each kind of report has.

use std::path::Path;
use std::sync::Arc;

use cwt_project::options::{Options, ReportKind};
use cwt_project::workspace::Workspace;

use crate::assembly::{Format, Standalone};
use crate::console::{Console, Rerun};
use crate::report::Report;
use crate::{html, json, junit, message, usage};

pub fn format_of(kind: ReportKind) -> Box<dyn Format> {
    match kind {
        ReportKind::Message => Box::new(message::Messages::default()),
        ReportKind::Junit => Box::new(junit::Junit::default()),
        ReportKind::Json => Box::new(json::ClassicJson::default()),
        ReportKind::Html => Box::new(html::Html::default()),
        ReportKind::Usage => Box::new(usage::Usage::default()),
    }
}

/// A report of one run alone, which is written from its start to its end.
pub fn report_of(kind: ReportKind) -> Box<dyn Report> {
    Box::new(Standalone::new(format_of(kind), None))
}

/// The same for the plain file at this path, beside which a format may keep attachments. The caller writes the file.
pub fn report_for_file(kind: ReportKind, path: &Path) -> Box<dyn Report> {
    Box::new(Standalone::new(format_of(kind), Some(path.to_owned())))
}

/// The console of a merged run. `command` would run it all again, or is empty.
pub fn console_for(options: &Options, command: &str, is_terminal: bool) -> Box<dyn Report> {
    let rerun = Rerun::new(options, Arc::new(Workspace::of_current_folder())).starting_with(command);
    Box::new(Console::new(options, rerun, is_terminal))
}
