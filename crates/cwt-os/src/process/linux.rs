//! What Linux says about a process.

use std::io;

/// The id of its parent, and when it has started. `None` means that it has ended.
pub fn parent_and_start(id: u32) -> io::Result<Option<(u32, u64)>> {
    let stat = match std::fs::read(format!("/proc/{id}/stat")) {
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::ESRCH)) => return Ok(None),
        stat => stat?,
    };
    let stat = String::from_utf8_lossy(&stat);
    // The program's name, in parentheses, may hold anything.
    let fields: Vec<_> = stat.rsplit(") ").next().unwrap_or_default().split(' ').collect();
    if matches!(fields[0], "Z" | "X") {
        return Ok(None);
    }
    let read = || Some((fields.get(1)?.parse().ok()?, fields.get(19)?.parse().ok()?));
    read().map(Some).ok_or_else(|| io::ErrorKind::InvalidData.into())
}

/// Its variables, each as `NAME=VALUE` and a zero byte.
pub fn environment(id: u32) -> io::Result<Vec<u8>> {
    std::fs::read(format!("/proc/{id}/environ"))
}
