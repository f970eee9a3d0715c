//! Reads the journals that a target has left for the tool.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use cwt_core::source::Source;
use cwt_os::packed;
use cwt_results::saved::journal::{EXTENSION, Heading, Record, VERSION, paths_in};
use cwt_results::saved::source_id;

use super::stream::{SavedRun, Stream};

/// Reads all the journals in a folder. One that is cut off gives what it has.
pub fn read_all(folder: &Path) -> io::Result<Vec<(Heading, Stream)>> {
    let read = |path: &Path| {
        let (heading, mut file) = open(path)?;
        let stream = read_records(&heading, &mut file).ok_or_else(|| unreadable(path))?;
        Ok((heading, stream))
    };
    paths_in(folder, EXTENSION)?.iter().map(|path| read(path)).collect()
}

/// Reads only the start of each.
pub fn headings(folder: &Path) -> io::Result<Vec<Heading>> {
    paths_in(folder, EXTENSION)?.iter().map(|path| Ok(open(path)?.0)).collect()
}

fn open(path: &Path) -> io::Result<(Heading, BufReader<File>)> {
    let mut file = BufReader::new(File::open(path)?);
    let mut version = [0; size_of::<u32>()];
    if file.read_exact(&mut version).is_ok()
        && version == VERSION.to_le_bytes()
        && let Ok(Record::Heading(heading)) = packed::read(&mut file)
    {
        return Ok((heading, file));
    }
    Err(unreadable(path))
}

fn unreadable(path: &Path) -> io::Error {
    io::Error::other(format!("{} is damaged, or another version of cwt has written it", path.display()))
}

fn read_records(heading: &Heading, file: &mut dyn Read) -> Option<Stream> {
    let mut stream = Stream { name: heading.name.clone(), package: Some(heading.package.clone()), ..Stream::default() };
    let mut definitions = Vec::new();
    loop {
        let record = match packed::read(file) {
            Ok(record) => record,
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Some(stream),
            Err(_) => return None,
        };
        match record {
            Record::Heading(_) => return None,
            Record::Source { path, text } => {
                let source = Source::restored(&path, text.into_owned());
                stream.sources.insert(source_id(&source), source);
            }
            Record::Definitions(of_suite) => definitions.push(Arc::new(of_suite)),
            Record::Plan(plan) => stream.runs.push(SavedRun::new(plan, std::mem::take(&mut definitions))),
            Record::Started => stream.runs.last_mut()?.has_started = true,
            Record::RunHooks { suite, hooks } => stream.runs.last_mut()?.add_run_hooks(suite, hooks.into_owned()),
            Record::Finished { position, attempts } => {
                *stream.runs.last_mut()?.attempts.get_mut(position)? = attempts.into_owned();
            }
            Record::Ending(ending) => stream.ending = Some(ending),
        }
    }
}
