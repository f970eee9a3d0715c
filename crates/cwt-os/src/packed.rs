//! cwt's one binary encoding, MessagePack. Its processes talk in it, and keep their caches in it.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Encodes one of cwt's own types.
///
/// Fields go by position, so the type cannot use serde's `skip_serializing_if`, and any change to it needs a new version
/// of the files that hold it.
pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    rmp_serde::to_vec(value).map_err(io::Error::other)
}

/// Decodes what [`encode`] has made.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    rmp_serde::from_slice(bytes).map_err(io::Error::other)
}

/// Encodes a user's type, which may have any of serde's attributes.
pub fn encode_with_names(value: &impl Serialize) -> io::Result<Vec<u8>> {
    // Serde reads what is flattened or untagged only in the form for humans, which a type such as `SocketAddr` writes
    // only when asked to.
    let mut writer = rmp_serde::Serializer::new(Vec::new()).with_struct_map().with_human_readable();
    value.serialize(&mut writer).map_err(io::Error::other)?;
    Ok(writer.into_inner())
}

/// Decodes what [`encode_with_names`] has made.
pub fn decode_with_names<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    T::deserialize(&mut rmp_serde::Deserializer::from_read_ref(bytes).with_human_readable()).map_err(io::Error::other)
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
