#![expect(unsafe_code, reason = "the standard library has no dup2, atexit or killpg")]

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

pub fn take_stdout() -> io::Result<File> {
    io::stdout().flush()?;
    replace(&io::stdout(), &io::stderr())
}

pub fn restore_stdout(real: &File) -> io::Result<()> {
    // What a step has printed without a line break must not follow the report. That step may also
    // be blocked with the stream locked, so the wait is short.
    let (flushed, done) = std::sync::mpsc::channel();
    std::thread::spawn(move || flushed.send(io::stdout().flush()));
    done.recv_timeout(std::time::Duration::from_secs(1)).map_err(io::Error::other)??;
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

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: the handler is a plain function, which lives as long as the process.
    unsafe { libc::atexit(handler) };
}

/// This also keeps the terminal's Ctrl-C from the worker, so that it can clean up when told to.
pub fn own_group(command: &mut Command) {
    command.process_group(0);
}

pub fn kill_group(leader: u32) {
    // SAFETY: it takes two numbers and touches no memory.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}
