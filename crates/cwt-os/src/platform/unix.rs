#![expect(
    unsafe_code,
    reason = "the standard library has no dup2, atexit, sigaction, sysconf, getrusage, geteuid or kill"
)]

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Duration;

use libc::{c_int, pid_t};

use super::flush::{flush_stdout, flush_stdout_if_free};

/// Whether the other threads still run when the handler of [`at_exit`] is called.
pub const THREADS_OUTLIVE_EXIT: bool = true;

/// Gives the real standard output, and sends what is printed from now on to standard error.
pub fn take_stdout() -> io::Result<File> {
    flush_stdout();
    replace(&io::stdout(), &io::stderr())
}

/// Undoes [`take_stdout`].
pub fn restore_stdout(real: &File) -> io::Result<()> {
    // What a step has printed without a line break must not follow the report.
    flush_stdout_if_free();
    replace(&io::stdout(), real).map(drop)
}

/// A way to write to a standard stream that a blocked step cannot hold up.
pub fn unlocked(stream: impl AsFd + Write + Send + 'static) -> Box<dyn Write + Send> {
    match stream.as_fd().try_clone_to_owned() {
        Ok(duplicate) => Box::new(File::from(duplicate)),
        Err(_) => Box::new(stream),
    }
}

/// Gives the real standard input, and leaves an empty one in its place.
pub fn take_stdin() -> io::Result<File> {
    replace(&io::stdin(), &File::open("/dev/null")?)
}

fn replace(stream: &impl AsFd, substitute: &impl AsFd) -> io::Result<File> {
    let real = stream.as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and the standard stream stays open, on another file.
    match unsafe { libc::dup2(substitute.as_fd().as_raw_fd(), stream.as_fd().as_raw_fd()) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(real.into()),
    }
}

/// Lets the process have many files open at once, as far as the hard limit allows, and gives the limit.
pub fn raise_open_files_limit() -> usize {
    // macOS starts with 256, and allows this many.
    const WANTED: u64 = 10_240;
    rlimit::increase_nofile_limit(WANTED).map_or(0, |limit| usize::try_from(limit).unwrap_or(usize::MAX))
}

/// The CPU time of this process, and of the children that it has waited for. Only the difference of two calls has a meaning.
pub fn cpu_time() -> Duration {
    let of = |who| {
        // SAFETY: zeros make a valid `rusage`, and the call only fills it in.
        let usage = unsafe {
            let mut usage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000))
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(of).sum()
}

/// Makes a new file readable by its owner alone.
pub fn private(options: &mut OpenOptions) -> &mut OpenOptions {
    options.mode(0o600)
}

/// Makes a new file fit to be renamed over an old one, by giving it that one's owner, group and permissions.
pub fn stand_in_for(new: &File, old: &std::fs::Metadata) -> io::Result<()> {
    if old.nlink() > 1 {
        return Err(io::Error::other("its other names would keep the old content"));
    }
    // A change of owner clears some permissions, so it comes first.
    std::os::unix::fs::fchown(new, Some(old.uid()), Some(old.gid()))?;
    new.set_permissions(old.permissions())
}

/// Creates a folder that only its owner can read, and refuses an existing one that others can.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    match DirBuilder::new().mode(0o700).create(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ if is_private_folder(path) => Ok(()),
        _ => Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not a folder of this user's alone")),
    }
}

/// Whether this is a folder that only this user can read.
pub fn is_private_folder(path: &Path) -> bool {
    // SAFETY: it takes nothing and cannot fail.
    let user = unsafe { libc::geteuid() };
    path.symlink_metadata().is_ok_and(|found| found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0)
}

/// The signals that ask the process to end, besides Ctrl-C.
///
/// SIGHUP is left alone if it is ignored, as `nohup` has it.
pub fn termination_signals() -> Vec<c_int> {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only reads the old one.
    let is_ignored = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    };
    if is_ignored { vec![libc::SIGTERM] } else { vec![libc::SIGTERM, libc::SIGHUP] }
}

/// Has the handler called when code in this process calls `exit`.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a plain function, which lives as long as the process.
    unsafe { libc::atexit(handler) };
}

/// Lets the handler of [`at_exit`] end the process with another status.
///
/// The message is not needed, since the reports have said why.
pub fn fail_exit(_message: &str, status: i32) {
    signal_hook::low_level::exit(status);
}

/// A child process and all that it starts.
pub struct ProcessGroup(pid_t);

/// Starts a process that can be killed along with all that it starts.
///
/// A group of its own also keeps the terminal's Ctrl-C from the worker, so that it can clean up when told to.
pub fn spawn_group(command: &mut Command) -> io::Result<(Child, ProcessGroup)> {
    // macOS makes a pipe first and marks it as not inherited afterwards, so a process that is
    // started in between would hold another's pipe open.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = cwt_core::lock(&TURN);
    let child = command.process_group(0).spawn()?;
    let group = ProcessGroup(child.id() as pid_t);
    Ok((child, group))
}

impl ProcessGroup {
    /// Kills every process in it.
    pub fn kill(&self) {
        kill(-self.0);
    }
}

/// Kills this process, which [`spawn_group`] has started, and all that it has started.
pub fn kill_own_group() {
    ProcessGroup(std::process::id() as pid_t).kill();
}

pub(super) fn kill(process_or_group: pid_t) {
    // SAFETY: it takes two numbers and touches no memory.
    unsafe { libc::kill(process_or_group, libc::SIGKILL) };
}
