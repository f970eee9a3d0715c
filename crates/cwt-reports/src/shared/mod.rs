//! A report file, which any number of runs and processes may name.
//!
//! A test process cannot know what else its command runs, so the file holds the latest results of every run that has
//! named it, and under nextest those of one nextest run. Each run renders its part into the report's folder in the
//! store. It enters the folder's index as unfinished before it starts, and with its results when it ends. Both times it
//! writes the file anew, by copying what has been rendered.

mod folder;
mod index;
mod owner;
mod report_file;
mod retries;
mod stamp;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use cwt_plan::Plan;
use cwt_project::options::ReportKind;
use cwt_project::store::{Store, StoredFile};

use self::folder::{Folder, Presence, Texts};
use self::index::{Index, StoredRun};
pub use self::owner::Owner;
use self::report_file::ReportFile;
use self::retries::Retries;
use self::stamp::Input;
use crate::assembly::{Assembled, Context, Ending, Format, Part, PartWriter};
use crate::event::RunEvent;
use crate::kinds::format_of;
use crate::report::{Output, Report};
use crate::summary::Summary;

/// Where the parts are kept, beside the report, once the target folder could not be written.
const SPARE_STORE: &str = ".cwt-parts";

/// A report of up to this many bytes is so quick to write that every run does. A crash then hides no other's results.
const SMALL: u64 = 256 << 10;

/// One run's share in a report file.
pub struct SharedReport {
    format: Box<dyn Format>,
    owner: Arc<Owner>,
    folder: Folder,
    /// Where another run may move the parts to. `None` means that they are there.
    spare: Option<Folder>,
    /// Under nextest, the file that says that a test of this run could not join.
    gap: Option<StoredFile>,
    file: ReportFile,
    context: Context,
    texts: Texts,
    part: Part,
    retries: Retries,
    /// The report file, if it is written as the run goes, and the keys of what it had before.
    live: Option<(BufWriter<File>, BTreeSet<String>)>,
    /// `None` once the part is in the index.
    presence: Option<Presence>,
}

impl SharedReport {
    /// Makes the report at this real path say that the run has not finished.
    pub fn join(kind: ReportKind, path: &Path, owner: &Arc<Owner>) -> io::Result<Self> {
        let usual = Folder::of(&Store::of_this_program(), path, owner);
        // Under nextest a later test may find room again, and must not write a report that passes without this one.
        let gap = owner.test.as_ref().and(owner.nextest_run.as_deref()).map(|run| usual.gap_of(run));
        check_for_gap(gap.as_ref())?;
        let joined = Self::join_either(usual, kind, path, owner);
        if let (Err(_), Some(gap)) = (&joined, &gap) {
            // An empty file takes no room.
            let _ = gap.make_folder().and_then(|()| File::create(&gap.path));
        }
        joined.map(|joined| Self { gap, ..joined })
    }

    fn join_either(usual: Folder, kind: ReportKind, path: &Path, owner: &Arc<Owner>) -> io::Result<Self> {
        if path.exists() {
            // The spare store would be no help with a file that is read-only.
            File::options().append(true).open(path)?;
        }
        let spare = Folder::of(&Store::of_profile(&path.with_file_name(SPARE_STORE)), path, owner);
        let join_spare = || Self::join_in(spare.clone(), None, kind, path, owner);
        // The target folder may have room again, but it lacks the parts that have come since.
        if Index::is_in(&spare) {
            return join_spare();
        }
        Self::join_in(usual.clone(), Some(spare.clone()), kind, path, owner)
            .or_else(|error| Index::copy(&usual, &spare).and_then(|()| join_spare()).map_err(|_| error))
    }

    fn join_in(
        folder: Folder,
        spare: Option<Folder>,
        kind: ReportKind,
        path: &Path,
        owner: &Arc<Owner>,
    ) -> io::Result<Self> {
        let lock = folder.lock()?;
        folder.make()?;
        let file = ReportFile::new(path, folder.file("written"));
        let is_alone = !folder.has_running()?;
        let format_name = format!("{kind:?} {}", env!("CARGO_PKG_VERSION"));
        // Under nextest the report holds the whole run, also if a test has deleted the file.
        let is_wanted = owner.test.is_some() || !file.has_been_replaced();
        let kept = Index::read(&folder).filter(|index| is_wanted && index.suits(&format_name, owner));
        let is_new = kept.is_none();
        let mut index = kept.unwrap_or_else(|| Index::new(&format_name, owner));
        let has_replaced = index.drop_replaced(owner);
        let notes = index.drop_outdated(owner);
        let has_dropped = is_new || has_replaced || !notes.is_empty();
        index.put(StoredRun::unfinished(owner));
        index.write(&folder)?;
        if is_alone && has_dropped {
            folder.remove_texts_but(&index.files());
        }
        let texts = Texts::create(&folder, owner.id)?;
        let retries = Retries::read(&index, owner, &texts)?;
        let context = Context {
            report_id: folder.name().to_owned(),
            file: Some(path.to_owned()),
            runner: owner.runner.clone(),
            command_started: owner.nextest_run.is_some().then_some(index.started),
            first_attempt_started: retries.first_started(),
            settled_keys: index.settled.keys.clone(),
        };
        let presence = Some(folder.enter()?);
        let owner = Arc::clone(owner);
        let format = format_of(kind);
        let part = Part::default();
        let mut this =
            Self { format, owner, folder, spare, gap: None, file, context, texts, part, retries, live: None, presence };
        if is_alone && this.format.is_followed() && this.owner.nextest_run.is_none() {
            let contents = index.contents();
            let file = this.file.write_body(&contents.body, &this.texts)?;
            this.live = Some((BufWriter::new(file), contents.keys));
        } else if is_alone || has_dropped || !can_wait(&index) {
            this.write_file(&index, is_alone, || Ok(()))?;
        }
        // A slow reader of stderr must not hold up the other runs.
        drop(lock);
        this.owner.note_once(&notes);
        Ok(this)
    }

    fn render(
        &mut self,
        render: impl FnOnce(&mut dyn Format, &mut PartWriter<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let Self { format, context, texts, part, live, .. } = self;
        let live = live.as_mut().map(|(file, keys)| (file as &mut dyn Write, &*keys));
        render(&mut **format, &mut PartWriter { context, part, storage: texts, live, keeps_body: true })
    }

    /// Puts the run's results into the index, where it has stood as unfinished.
    fn finish(&mut self, index: &mut Index, mut ending: Ending, summary: &Summary) -> io::Result<()> {
        let owner = &*self.owner;
        self.retries.take_over(index, &mut ending);
        let part = std::mem::take(&mut self.part);
        let tries = if summary.is_success() { None } else { self.retries.keep(&mut self.texts)? };
        self.texts.flush()?;
        if owner.test.is_some() && tries.is_none() {
            return index.settle(owner.id, &part, &ending, &self.texts);
        }
        let mut run = StoredRun { part, ending, tries, ..StoredRun::unfinished(owner) };
        if !summary.updates.updated.is_empty() {
            // What `--update` has changed does not outdate the run that has changed it.
            run.inputs.iter_mut().for_each(Input::renew);
        }
        index.put(run);
        Ok(())
    }

    /// `commit` is called once the file is written.
    fn write_file(&self, index: &Index, is_alone: bool, commit: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let contents = index.contents();
        let ending = contents.ending.as_ref().expect("the index has this run");
        let has_body = !contents.body.is_empty();
        let report =
            Assembled { contents: &contents, ending, storage: &self.texts, context: &self.context, has_body, is_alone };
        // Another run may be writing to the file as it goes, and must not write into this one's text.
        if !is_alone && self.format.is_followed() && index.nextest_run.is_none() {
            self.file.remove();
        }
        let write_end = |out: &mut dyn Write| self.format.write_end(&report, out);
        self.file.write(&contents.body, &self.texts, write_end, commit).inspect_err(|_| self.file.empty())
    }
}

fn check_for_gap(gap: Option<&StoredFile>) -> io::Result<()> {
    if gap.is_some_and(|gap| gap.path.exists()) {
        return Err(io::Error::other("another test of this run could not write to it, so it cannot be whole"));
    }
    Ok(())
}

/// Whether writing can be left to the other runs that are going. The file says already that one has not finished.
fn can_wait(index: &Index) -> bool {
    index.settled.texts().map(|text| text.len()).sum::<u64>() > SMALL
}

impl Report for SharedReport {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        self.handle_all(plan, std::slice::from_ref(event), out)
    }

    fn handle_all(&mut self, plan: &Plan, events: &[RunEvent], _: &mut Output) -> io::Result<()> {
        let with_earlier_tries = self.retries.follow(events, plan, &self.context);
        self.render(|format, part| format.render(plan, &with_earlier_tries, part))
    }

    fn pause(&mut self, _: &mut Output) -> io::Result<()> {
        self.live.as_mut().map_or(Ok(()), |(file, _)| file.flush())
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        if self.presence.is_some() {
            self.render(|format, part| format.finish(part))?;
            self.pause(out)?;
            self.live = None;
        }
        let mut ending = Ending::of(summary, &self.owner.runner.package);
        self.format.add_to_ending(&mut ending, summary);
        let _lock = self.folder.lock()?;
        check_for_gap(self.gap.as_ref())?;
        if self.spare.as_ref().is_some_and(Index::is_in) {
            // The parts there have this run as unfinished, and those here lack the runs that have come since.
            return Err(io::Error::other("the target folder could not be written while this run was going"));
        }
        let mut index = Index::read(&self.folder)
            .ok_or_else(|| io::Error::other("its parts have been removed from the target folder"))?;
        // This run has left out what was there when it began.
        if !index.settled.keys.is_superset(&self.context.settled_keys) {
            return Err(io::Error::other("another command has started it afresh while this run was going"));
        }
        match self.presence.take() {
            Some(_leaving) => self.finish(&mut index, ending, summary)?,
            None => index.amend(&self.owner, ending),
        }
        let is_alone = !self.folder.has_running()?;
        // Until the index is written it has this run as unfinished, which is right if the file cannot be written.
        let commit = || index.write(&self.folder);
        if is_alone || !can_wait(&index) { self.write_file(&index, is_alone, commit) } else { commit() }?;
        if !index.runs.iter().any(|run| run.id == self.owner.id) {
            self.folder.remove_text(self.owner.id);
        }
        Ok(())
    }
}
