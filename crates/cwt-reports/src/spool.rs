//! Keeps what cannot be written yet, in a temporary file once there is much of it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};

use cwt_os::packed;
use serde::Serialize;
use serde::de::DeserializeOwned;

const MEMORY_BYTES: usize = 32 << 20;

/// A value that has been handed to a [`Spool`].
pub enum Held<T> {
    InMemory { value: T, weight: usize },
    InFile { offset: u64 },
}

#[derive(Default)]
pub struct Spool {
    in_memory: usize,
    /// The handles that append and read.
    file: Option<(File, File)>,
}

impl Spool {
    /// `weight` is about how many bytes the value takes. It stays in memory if the file cannot take it.
    pub fn hold<T: Serialize>(&mut self, value: T, weight: usize) -> Held<T> {
        if self.in_memory + weight > MEMORY_BYTES
            && let Ok(offset) = self.append(&value)
        {
            return Held::InFile { offset };
        }
        self.in_memory += weight;
        Held::InMemory { value, weight }
    }

    fn append(&mut self, value: &impl Serialize) -> io::Result<u64> {
        let (writer, _) = match &mut self.file {
            Some(file) => file,
            none => none.insert(cwt_os::scratch::file()?),
        };
        let offset = writer.seek(SeekFrom::End(0))?;
        packed::write(writer, value)?;
        Ok(offset)
    }

    pub fn read<'h, T: Clone + DeserializeOwned>(&self, held: &'h Held<T>) -> io::Result<Cow<'h, T>> {
        let offset = match held {
            Held::InMemory { value, .. } => return Ok(Cow::Borrowed(value)),
            Held::InFile { offset } => *offset,
        };
        let mut reader = &self.file.as_ref().ok_or(io::ErrorKind::NotFound)?.1;
        reader.seek(SeekFrom::Start(offset))?;
        packed::read(&mut reader).map(Cow::Owned)
    }

    pub fn release<T: Clone + DeserializeOwned>(&mut self, held: Held<T>) -> io::Result<T> {
        let Held::InMemory { value, weight } = held else { return self.read(&held).map(Cow::into_owned) };
        self.in_memory -= weight;
        Ok(value)
    }
}
