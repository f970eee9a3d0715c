//! Starting a process that is to outlive this one.

#![expect(unsafe_code, reason = "the standard library has no setsid, and cannot keep a handle from being inherited")]

use std::io;
use std::process::{Child, Command};

/// The children that `Descendants::kill` spares.
#[cfg(unix)]
pub(super) static DETACHED: std::sync::Mutex<Vec<libc::pid_t>> = std::sync::Mutex::new(Vec::new());

/// A session of its own keeps it from the terminal's signals, and from those that are sent to this process's group.
#[cfg(unix)]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::unix::process::CommandExt;

    let detach = || {
        // SAFETY: both calls take only numbers.
        unsafe {
            // A wrapper script may have copied a pipe to any low descriptor, and its reader would wait for the new process.
            (3..1024).for_each(|descriptor| _ = libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC));
            if libc::setsid() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
        }
    };
    let mut detached = cwt_core::lock(&DETACHED);
    // SAFETY: `detach` allocates nothing and takes no lock, so it may run between `fork` and `exec`.
    let child = unsafe { command.pre_exec(detach) }.spawn()?;
    detached.push(child.id() as libc::pid_t);
    Ok(child)
}

/// Ends all that a detached process has started.
#[cfg(unix)]
pub fn kill_group_of(detached: &Child) {
    super::unix::kill(-(detached.id() as libc::pid_t));
}

/// nextest ends a test's job object along with the test, and lets a process break away from it.
/// A hidden console of its own keeps Ctrl-C from the process.
#[cfg(windows)]
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{
        CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
    };

    // A child inherits every handle that it may, and whoever reads this process's output would wait for it.
    // Children that are to share these streams are given copies, so they lose nothing.
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it only changes a flag, and refuses a handle that is not valid.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(CREATE_BREAKAWAY_FROM_JOB | CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW).spawn()
}

/// It has left every job of ours, so nothing knows what it has started.
#[cfg(windows)]
pub fn kill_group_of(_detached: &Child) {}
