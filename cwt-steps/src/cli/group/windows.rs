//! A program and all that it starts, as a job object.

use std::io;
use std::os::windows::io::AsRawHandle;
pub use std::os::windows::io::OwnedHandle as OwnedPipe;
use std::process::{Child, Command, ExitStatus};

use win32job::{ExtendedLimitInfo, Job};

use super::Signal;

/// Dropping it kills every process in it, and so does any end of this process.
#[derive(Debug)]
pub struct Group {
    _job: Job,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = command.spawn()?;
        match job.assign_process(child.as_raw_handle() as isize) {
            // A quick program may have ended already.
            Err(error) if child.try_wait()?.is_none() => child.kill().and(Err(error.into())),
            _ => Ok((child, Self { _job: job })),
        }
    }

    /// A job is known by its handle, so it is safe to keep an empty one.
    pub fn is_empty(&self) -> bool {
        false
    }
}

/// An exception's code, such as that of an access violation, is far below 0.
pub fn is_crash(status: ExitStatus, _: &[Signal]) -> bool {
    status.code().is_none_or(|code| code < -255)
}

pub fn signal(_: &Child, _: Signal) -> io::Result<()> {
    Err(io::Error::other("Windows has no signal but SIGKILL; leave this scenario out there, with a tag"))
}
