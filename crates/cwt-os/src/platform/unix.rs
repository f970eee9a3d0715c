#![expect(unsafe_code, reason = "the standard library has no dup2, atexit, sigaction, geteuid or kill")]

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

pub const THREADS_OUTLIVE_EXIT: bool = true;

pub fn take_stdout() -> io::Result<File> {
    super::flush_stdout();
    replace(&io::stdout(), &io::stderr())
}

pub fn restore_stdout(real: &File) -> io::Result<()> {
    // What a step has printed without a line break must not follow the report.
    super::flush_stdout_if_free();
    replace(&io::stdout(), real).map(drop)
}

pub fn unlocked(stream: impl AsFd + Write + Send + 'static) -> Box<dyn Write + Send> {
    match stream.as_fd().try_clone_to_owned() {
        Ok(duplicate) => Box::new(File::from(duplicate)),
        Err(_) => Box::new(stream),
    }
}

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

#[expect(unsafe_code, reason = "the standard library does not tell a process's limits")]
pub fn most_open_files() -> usize {
    // SAFETY: it takes a number and gives one, which is -1 if there is no limit.
    usize::try_from(unsafe { libc::sysconf(libc::_SC_OPEN_MAX) }).unwrap_or(usize::MAX)
}

pub fn private(options: &mut OpenOptions) -> &mut OpenOptions {
    options.mode(0o600)
}

pub fn make_private_folder(path: &Path) -> io::Result<()> {
    match DirBuilder::new().mode(0o700).create(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ if is_private_folder(path) => Ok(()),
        _ => Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not a folder of this user's alone")),
    }
}

pub fn is_private_folder(path: &Path) -> bool {
    // SAFETY: it takes nothing and cannot fail.
    let user = unsafe { libc::geteuid() };
    path.symlink_metadata().is_ok_and(|found| found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0)
}

/// SIGHUP is left alone if it is ignored, as `nohup` has it.
pub fn termination_signals() -> Vec<c_int> {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only reads the old one.
    let is_ignored = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    };
    if is_ignored { vec![libc::SIGTERM] } else { vec![libc::SIGTERM, libc::SIGHUP] }
}

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a plain function, which lives as long as the process.
    unsafe { libc::atexit(handler) };
}

/// The reports have said why.
pub fn fail_exit(_message: &str, status: i32) {
    signal_hook::low_level::exit(status);
}

pub struct ProcessGroup(pid_t);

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
    pub fn kill(&self) {
        kill(-self.0);
    }
}

pub fn kill_own_group() {
    ProcessGroup(std::process::id() as pid_t).kill();
}

pub(super) fn kill(process_or_group: pid_t) {
    // SAFETY: it takes two numbers and touches no memory.
    unsafe { libc::kill(process_or_group, libc::SIGKILL) };
}

/// Only Linux lists processes in /proc. Elsewhere this finds none.
pub fn kill_descendants(started_within: Duration) {
    // The unit of times in /proc on all that Rust runs on.
    const TICKS_PER_SECOND: f64 = 100.0;
    let uptime = std::fs::read_to_string("/proc/uptime").unwrap_or_default();
    let Some(uptime) = uptime.split(' ').next().and_then(|seconds| seconds.parse::<f64>().ok()) else { return };
    // A tick is allowed for the rounding of both times.
    let earliest = (uptime - started_within.as_secs_f64()) * TICKS_PER_SECOND - 1.0;
    let child_and_parent = |folder: io::Result<std::fs::DirEntry>| {
        let stat = std::fs::read_to_string(folder.ok()?.path().join("stat")).ok()?;
        // The program's name, in parentheses, may hold anything.
        let (process, fields) = (stat.split(' ').next()?, stat.rsplit_once(") ")?.1.split(' ').collect::<Vec<_>>());
        let (parent, started) = (fields.get(1)?.parse::<pid_t>().ok()?, fields.get(19)?.parse::<f64>().ok()?);
        Some((process.parse::<pid_t>().ok()?, parent)).filter(|_| started >= earliest)
    };
    let detached = cwt_core::lock(&super::detached::DETACHED);
    let mut recent: Vec<_> = std::fs::read_dir("/proc").into_iter().flatten().filter_map(child_and_parent).collect();
    recent.retain(|(process, _)| !detached.contains(process));
    let mut parents = vec![std::process::id() as pid_t];
    while let Some(ancestor) = parents.pop() {
        for &(process, _) in recent.iter().filter(|(_, parent)| *parent == ancestor) {
            kill(process);
            parents.push(process);
        }
    }
}
