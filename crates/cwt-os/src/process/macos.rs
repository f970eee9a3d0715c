//! What macOS says about a process.

#![expect(unsafe_code, reason = "the standard library knows only the processes that it has started")]

use std::io;

use libc::c_int;

/// The id of its parent, and when it has started. `None` means that it has ended.
pub fn parent_and_start(id: u32) -> io::Result<Option<(u32, u64)>> {
    let size = size_of::<libc::proc_bsdinfo>() as c_int;
    // SAFETY: it has only numbers, so zeroes are a valid value.
    let mut info: libc::proc_bsdinfo = unsafe { std::mem::zeroed() };
    // SAFETY: the size is that of `info`.
    if unsafe { libc::proc_pidinfo(id as c_int, libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size) } != size {
        let error = io::Error::last_os_error();
        return if error.raw_os_error() == Some(libc::ESRCH) { Ok(None) } else { Err(error) };
    }
    let started = info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec;
    Ok((info.pbi_status != libc::SZOMB).then_some((info.pbi_ppid, started)))
}

/// Its variables, each as `NAME=VALUE` and a zero byte.
pub fn environment(id: u32) -> io::Result<Vec<u8>> {
    let mut question = [libc::CTL_KERN, libc::KERN_PROCARGS2, id as c_int];
    // SAFETY: it takes and gives only numbers.
    let mut size = usize::try_from(unsafe { libc::sysconf(libc::_SC_ARG_MAX) }).map_err(io::Error::other)?;
    let mut bytes = vec![0_u8; size];
    let answer = bytes.as_mut_ptr().cast();
    // SAFETY: the lengths are those of the question and of the buffer.
    if unsafe { libc::sysctl(question.as_mut_ptr(), 3, answer, &raw mut size, std::ptr::null_mut(), 0) } != 0 {
        return Err(io::Error::last_os_error());
    }
    // First come the number of arguments, the program's path, some zeroes and the arguments.
    let (count, rest) = bytes[..size].split_first_chunk().ok_or(io::ErrorKind::InvalidData)?;
    let arguments = rest.split(|byte| *byte == 0).skip(1).skip_while(|word| word.is_empty());
    Ok(arguments.skip(u32::from_ne_bytes(*count) as usize).collect::<Vec<_>>().join(&0))
}
