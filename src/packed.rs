//! MessagePack, for what cwt's processes tell each other and keep for a moment.
//!
//! Everything is decoded from a slice. Each other kind of reader would have every type's decoder compiled once more,
//! in every user's build.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    rmp_serde::to_vec(value).map_err(io::Error::other)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    rmp_serde::from_slice(bytes).map_err(io::Error::other)
}

/// Writes a value after its length, so that others can follow it in the stream.
pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let bytes = encode(value)?;
    out.write_all(&(bytes.len() as u64).to_le_bytes())?;
    out.write_all(&bytes)
}

/// Reads the next value that [`write`] has written.
pub fn read<T: DeserializeOwned>(input: &mut dyn Read) -> io::Result<T> {
    decode(&read_bytes(input)?)
}

fn read_bytes(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut length = [0; size_of::<u64>()];
    input.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    // A damaged length must not decide how much is allocated, so a large value grows as it arrives.
    let mut bytes = Vec::with_capacity(length.min(1 << 16) as usize);
    input.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
