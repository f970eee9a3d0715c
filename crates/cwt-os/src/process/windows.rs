//! What Windows says about a process.

#![expect(unsafe_code, reason = "the standard library knows only the processes that it has started")]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;

use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows_sys::Win32::Foundation::{ERROR_INVALID_PARAMETER, FILETIME, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, OpenProcess, PEB, PROCESS_BASIC_INFORMATION, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_SYNCHRONIZE, PROCESS_VM_READ, WaitForSingleObject,
};

/// Where `RTL_USER_PROCESS_PARAMETERS` has the address of the environment, and its size. The headers leave both out.
const ENVIRONMENT_OFFSETS: (usize, usize) = if size_of::<usize>() == 8 { (0x80, 0x3f0) } else { (0x48, 0x290) };

/// The id of its parent, and when it has started. `None` means that it has ended.
pub fn parent_and_start(id: u32) -> io::Result<Option<(u32, u64)>> {
    let process = match open(id, PROCESS_SYNCHRONIZE) {
        Err(error) if error.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) => return Ok(None),
        process => process?,
    };
    // SAFETY: the handle is open.
    if unsafe { WaitForSingleObject(process.as_raw_handle(), 0) } == WAIT_OBJECT_0 {
        return Ok(None);
    }
    let [created, exited, kernel, user] = &mut [FILETIME::default(); 4];
    // SAFETY: the handle is open, and each pointer is to a time.
    if unsafe { GetProcessTimes(process.as_raw_handle(), created, exited, kernel, user) } == 0 {
        return Err(io::Error::last_os_error());
    }
    let started = u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime);
    Ok(Some((basic_information(&process)?.InheritedFromUniqueProcessId as u32, started)))
}

/// Its variables, each as `NAME=VALUE` and a zero byte.
pub fn environment(id: u32) -> io::Result<Vec<u8>> {
    let process = open(id, PROCESS_VM_READ)?;
    let word_at = |address| {
        let mut word = [0; size_of::<usize>()];
        read_memory(&process, address, &mut word).map(|()| usize::from_ne_bytes(word))
    };
    let block = basic_information(&process)?.PebBaseAddress as usize;
    let parameters = word_at(block + std::mem::offset_of!(PEB, ProcessParameters))?;
    let mut bytes = vec![0; word_at(parameters + ENVIRONMENT_OFFSETS.1)?];
    read_memory(&process, word_at(parameters + ENVIRONMENT_OFFSETS.0)?, &mut bytes)?;
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_ne_bytes).collect();
    Ok(String::from_utf16_lossy(&units).into_bytes())
}

fn open(id: u32, rights: u32) -> io::Result<OwnedHandle> {
    // SAFETY: a handle that is not null is new, and has no other owner.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | rights, 0, id);
        if handle.is_null() { Err(io::Error::last_os_error()) } else { Ok(OwnedHandle::from_raw_handle(handle)) }
    }
}

fn basic_information(process: &OwnedHandle) -> io::Result<PROCESS_BASIC_INFORMATION> {
    let mut information = PROCESS_BASIC_INFORMATION::default();
    let size = size_of_val(&information) as u32;
    let answer = (&raw mut information).cast();
    // SAFETY: the handle is open, and the size is that of `information`.
    match unsafe {
        NtQueryInformationProcess(process.as_raw_handle(), ProcessBasicInformation, answer, size, null_mut())
    } {
        0 => Ok(information),
        status => Err(io::Error::other(format!("status {status:#x}"))),
    }
}

fn read_memory(process: &OwnedHandle, address: usize, bytes: &mut [u8]) -> io::Result<()> {
    let buffer = bytes.as_mut_ptr().cast();
    // SAFETY: the handle is open, the length is that of the buffer, and Windows checks the other process's address.
    match unsafe { ReadProcessMemory(process.as_raw_handle(), address as _, buffer, bytes.len(), null_mut()) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
