//! On other systems cwt cannot ask about a process.

use std::io;

pub fn parent_and_start(_id: u32) -> io::Result<Option<(u32, u64)>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn environment(_id: u32) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::Unsupported.into())
}
