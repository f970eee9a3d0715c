//! What the tests that start processes have in common: a folder, a deadline, and the usual signals.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// It only keeps a broken build from hanging, and leaves room for a cold cargo build on a busy machine.
const DEADLINE: Duration = Duration::from_secs(15 * 60);

/// A test's temporary folder, which is also the deadline for every wait of that test.
///
/// A blocked thread cannot be made to fail. So if the folder is still there at the deadline, the test program names the
/// test and exits with a failure.
pub struct TestFolder {
    folder: tempfile::TempDir,
    /// Dropping it calls off the deadline.
    _alive: Sender<()>,
}

impl TestFolder {
    /// An empty folder.
    pub fn create() -> Self {
        Self::with_deadline(DEADLINE)
    }

    fn with_deadline(deadline: Duration) -> Self {
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        let (alive, dropped) = channel();
        std::thread::spawn(move || {
            if dropped.recv_timeout(deadline) == Err(RecvTimeoutError::Timeout) {
                // libtest would swallow `eprintln!`.
                let _ = writeln!(std::io::stderr(), "error: {test} has not ended after {deadline:?}");
                std::process::exit(101);
            }
        });
        Self { folder: tempfile::tempdir().expect("the folder for temporary files is writable"), _alive: alive }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Undoes what `nohup` or a shell's `&` has done to the tests, since a child inherits the signals that are ignored.
#[cfg_attr(unix, expect(unsafe_code, reason = "the standard library cannot reset a signal"))]
pub fn reset_signals(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "the next test runs it in a process of its own"]
    fn hangs() {
        if std::env::var_os("HANG").is_some() {
            let _folder = TestFolder::with_deadline(Duration::ZERO);
            std::thread::sleep(Duration::from_secs(60));
        }
    }

    #[test]
    fn a_test_that_hangs_is_named_and_fails() {
        let folder = TestFolder::create();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["hangs", "--ignored"]).env("HANG", "1");
        // The child exits without removing its folder.
        let output = command.env("TMPDIR", folder.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(101));
        assert!(String::from_utf8_lossy(&output.stderr).contains("tests::hangs has not ended"));
    }
}
