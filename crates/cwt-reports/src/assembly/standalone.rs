//! A report of one run, for a stream: its body is written as the run goes, and the rest at the end.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use cwt_plan::Plan;

use super::contents::Contents;
use super::ending::Ending;
use super::format::{Assembled, Format};
use super::part::{Context, Part, PartWriter};
use super::text::{Span, Storage};
use crate::event::RunEvent;
use crate::random::random_id;
use crate::report::{Output, Report};
use crate::spool::{Held, Spool};
use crate::summary::Summary;

pub struct Standalone {
    format: Box<dyn Format>,
    context: Context,
    part: Part,
    storage: Spooled,
    /// The package that the run's faults are put down to, if it has just one.
    package: String,
}

/// Each text is a file of its own.
#[derive(Default)]
struct Spooled {
    spool: Spool,
    texts: Vec<Held<String>>,
}

impl Storage for Spooled {
    fn put(&mut self, text: &str) -> io::Result<Span> {
        self.texts.push(self.spool.hold(text.to_owned(), text.len()));
        Ok(Span { file: self.texts.len() as u64 - 1, start: 0, end: text.len() as u64 })
    }

    fn copy(&self, Span { file, start, end }: Span, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.spool.read(&self.texts[file as usize])?.as_bytes()[start as usize..end as usize])
    }
}

impl Standalone {
    pub fn new(format: Box<dyn Format>, file: Option<PathBuf>) -> Self {
        let context = Context { report_id: format!("{:x}", random_id()), file, ..Context::default() };
        Self { format, context, part: Part::default(), storage: Spooled::default(), package: String::new() }
    }

    fn render(
        &mut self,
        out: &mut Output,
        render: impl FnOnce(&mut dyn Format, &mut PartWriter<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let Self { format, context, part, storage, .. } = self;
        let no_keys = BTreeSet::new();
        render(
            &mut **format,
            &mut PartWriter { context, part, storage, live: Some((out, &no_keys)), keeps_body: false },
        )
    }
}

impl Report for Standalone {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        self.handle_all(plan, std::slice::from_ref(event), out)
    }

    fn handle_all(&mut self, plan: &Plan, events: &[RunEvent], out: &mut Output) -> io::Result<()> {
        if let [RunEvent::Began, ..] = events {
            let first = plan.suites.first().map(|first| &first.package);
            let only = first.filter(|package| plan.suites.iter().all(|suite| suite.package == **package));
            self.package = only.cloned().unwrap_or_default();
        }
        self.render(out, |format, part| format.render(plan, events, part))
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        self.render(out, |format, part| format.finish(part))?;
        let mut ending = Ending::of(summary, &self.package);
        self.format.add_to_ending(&mut ending, summary);
        let mut contents = Contents::default();
        contents.add(&self.part, &ending);
        let report = Assembled {
            contents: &contents,
            ending: &ending,
            storage: &self.storage,
            context: &self.context,
            has_body: true,
            is_alone: true,
        };
        self.format.write_end(&report, out)
    }
}
