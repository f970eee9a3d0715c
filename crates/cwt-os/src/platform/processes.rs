//! What the system says about another process.

use std::path::PathBuf;

pub struct ProcessInfo {
    pub parent: u32,
    pub program: PathBuf,
    /// When it started, in the system's own terms. It tells apart two processes that have had one id.
    pub started: String,
}

/// A process's arguments and current folder, on the systems that have `/proc`.
pub fn command_line(id: u32) -> Option<(Vec<String>, PathBuf)> {
    if cfg!(not(target_os = "linux")) {
        return None;
    }
    let words = std::fs::read(format!("/proc/{id}/cmdline")).ok()?;
    let words: Vec<_> = String::from_utf8_lossy(&words).split_terminator('\0').map(String::from).collect();
    Some((words, std::fs::read_link(format!("/proc/{id}/cwd")).ok()?))
}

#[cfg(target_os = "linux")]
pub fn process_info(id: u32) -> Option<ProcessInfo> {
    let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    // The program's name, in parentheses, may hold anything.
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    Some(ProcessInfo {
        parent: fields.get(1)?.parse().ok()?,
        program: std::fs::read_link(format!("/proc/{id}/exe")).ok()?,
        started: format!("{} {}", boot.trim(), fields.get(19)?),
    })
}

#[cfg(all(unix, not(target_os = "linux")))]
pub fn process_info(id: u32) -> Option<ProcessInfo> {
    let mut ps = std::process::Command::new("ps");
    ps.args(["-o", "ppid=", "-o", "lstart=", "-o", "comm=", "-p", &id.to_string()]).env("LC_ALL", "C");
    let line = String::from_utf8(ps.output().ok()?.stdout).ok()?;
    // A time is five words, as in `Mon Jan 1 10:00:00 2024`.
    let words: Vec<_> = line.split_whitespace().collect();
    let (started, program) = (words.get(1..6)?.join(" "), words.get(6..)?.join(" ").into());
    Some(ProcessInfo { parent: words[0].parse().ok()?, program, started })
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library knows only the processes that it has started")]
pub fn process_info(id: u32) -> Option<ProcessInfo> {
    use std::os::windows::ffi::OsStringExt;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};

    use windows_sys::Win32::Foundation::{FILETIME, INVALID_HANDLE_VALUE};
    use windows_sys::Win32::System::Diagnostics::ToolHelp::{
        CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
    };
    use windows_sys::Win32::System::Threading::{
        GetProcessTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, QueryFullProcessImageNameW,
    };

    // SAFETY: each handle is checked before it is owned, and each call is given the true size of what it fills in.
    unsafe {
        let own = |handle: *mut std::ffi::c_void| {
            (!handle.is_null() && handle != INVALID_HANDLE_VALUE).then(|| OwnedHandle::from_raw_handle(handle))
        };
        let all = own(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0))?;
        let mut entry = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..std::mem::zeroed() };
        let mut is_read = Process32FirstW(all.as_raw_handle(), &raw mut entry) != 0;
        while is_read && entry.th32ProcessID != id {
            is_read = Process32NextW(all.as_raw_handle(), &raw mut entry) != 0;
        }
        let process = own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id)).filter(|_| is_read)?;
        let mut times: [FILETIME; 4] = std::mem::zeroed();
        let [created, exited, kernel, user] = &mut times;
        let mut path = [0; 1024];
        let mut length = path.len() as u32;
        let is_known = GetProcessTimes(process.as_raw_handle(), created, exited, kernel, user) != 0
            && QueryFullProcessImageNameW(process.as_raw_handle(), 0, path.as_mut_ptr(), &raw mut length) != 0;
        is_known.then(|| ProcessInfo {
            parent: entry.th32ParentProcessID,
            program: std::ffi::OsString::from_wide(&path[..length as usize]).into(),
            started: format!("{} {}", created.dwHighDateTime, created.dwLowDateTime),
        })
    }
}
