//! The binary format of what cwt's processes tell each other and keep for a moment.
//!
//! It is postcard, whose bytes do not name their fields or types. That makes its decoders quick to compile, in every
//! user's build. It also means that a type cannot use serde's `flatten`, `tag`, `untagged` or `skip_serializing_if`,
//! and that any change to a type needs a new version of the files that hold it.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard2::to_vec(value).map_err(io::Error::other)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard2::from_bytes(bytes).map_err(io::Error::other)
}

/// Writes a value after its length, so that others can follow it in the stream.
pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let bytes = encode(value)?;
    out.write_all(&(bytes.len() as u64).to_le_bytes())?;
    out.write_all(&bytes)
}

/// Reads the next value that [`write()`] has written.
pub fn read<T: DeserializeOwned>(input: &mut dyn Read) -> io::Result<T> {
    decode(&read_bytes(input)?)
}

fn read_bytes(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut length = [0; size_of::<u64>()];
    input.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    // A damaged length must not decide how much is allocated, so a large value grows as it arrives.
    let mut bytes = Vec::with_capacity(length.min(1 << 16) as usize);
    if (input.take(length).read_to_end(&mut bytes)? as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(bytes)
}
