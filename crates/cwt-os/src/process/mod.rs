//! Finds the process that has started a run of tests, and tells when it has ended.
//!
//! The rule is here, and is the same on every system. Each system only supplies the facts about one process.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(target_os = "linux", target_os = "macos", windows)), path = "other.rs")]
mod system;

use std::io;

use serde::{Deserialize, Serialize};

/// One process. Another that gets its id later is not equal to it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Process {
    id: u32,
    /// In the system's own unit.
    started: u64,
}

/// What the system says about a process.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Liveness {
    /// It is still there.
    Running,
    /// It has ended, whether or not its parent has waited for it.
    Ended,
    /// The system has given no answer, as when this process has too many files open.
    Unknown,
}

impl Process {
    /// The ancestor that has set this variable for its child: the nearest one that does not have it with this value.
    ///
    /// `None` means that it cannot be seen from here, or has ended.
    pub fn that_has_set(name: &str, value: &str) -> Option<Self> {
        let variable = format!("{name}={value}").into_bytes();
        let mut child = std::process::id();
        loop {
            let (id, child_started) = system::parent_and_start(child).ok()??;
            // On Windows a dead parent's id stays with its child, and may be a younger process's by now.
            let (_, started) = system::parent_and_start(id).ok()?.filter(|(_, started)| *started <= child_started)?;
            let environment = system::environment(id).unwrap_or_default();
            let mut variables = environment.split(|byte| *byte == 0).filter(|it| !it.is_empty()).peekable();
            let is_wrapper = match variables.peek() {
                Some(_) => variables.any(|it| it == variable),
                // The system hides the variables of `sudo`, and macOS those of its own shells.
                None if is_in_own_group(id) => true,
                None => return None,
            };
            if !is_wrapper {
                return (!has_adopted(id, child)).then_some(Self { id, started });
            }
            child = id;
        }
    }

    /// Asks the system whether it still runs.
    pub fn liveness(self) -> Liveness {
        self.liveness_by(system::parent_and_start(self.id))
    }

    fn liveness_by(self, answer: io::Result<Option<(u32, u64)>>) -> Liveness {
        match answer {
            Ok(Some((_, started))) if started == self.started => Liveness::Running,
            Ok(_) => Liveness::Ended,
            Err(_) => Liveness::Unknown,
        }
    }
}

/// nextest gives each test a process group of its own, so an ancestor in that group is only a wrapper.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no getpgid")]
fn is_in_own_group(id: u32) -> bool {
    // SAFETY: both calls take and give only numbers.
    unsafe { libc::getpgid(id as libc::pid_t) == libc::getpgrp() }
}

/// An orphan is handed to a process such as `init`, which is in another session and may never end.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library has no getsid")]
fn has_adopted(parent: u32, child: u32) -> bool {
    // SAFETY: it takes and gives only numbers.
    unsafe { libc::getsid(parent as libc::pid_t) != libc::getsid(child as libc::pid_t) }
}

#[cfg(windows)]
fn is_in_own_group(_id: u32) -> bool {
    false
}

#[cfg(windows)]
fn has_adopted(_parent: u32, _child: u32) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use super::*;

    fn process(id: u32) -> Process {
        Process { id, started: system::parent_and_start(id).unwrap().unwrap().1 }
    }

    /// Runs `a_descendant` in a copy of this program, with so many more copies below it.
    fn descendant(depth: u32) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["a_descendant", "--ignored", "--nocapture"]).env("DEPTH", depth.to_string());
        command
    }

    #[test]
    #[ignore = "the other tests start it"]
    fn a_descendant() {
        match std::env::var("DEPTH").map(|depth| depth.parse::<u32>().unwrap()) {
            Ok(0) => {
                std::io::read_to_string(std::io::stdin()).unwrap();
                println!("found {:?}", Process::that_has_set("THE_RUN", "7"));
            }
            Ok(depth) => assert!(descendant(depth - 1).status().unwrap().success()),
            Err(_) => {}
        }
    }

    #[test]
    fn the_process_that_has_set_a_variable_is_found_through_wrappers() {
        let expected = format!("found {:?}", Some(process(std::process::id())));
        for depth in [0, 5] {
            let printed = String::from_utf8(descendant(depth).env("THE_RUN", "7").output().unwrap().stdout).unwrap();
            assert!(printed.contains(&expected), "{printed}");
        }
    }

    #[test]
    fn a_process_has_ended_before_it_is_waited_for() {
        let mut child = descendant(0).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        let process = process(child.id());
        assert_eq!(process.liveness(), Liveness::Running);
        child.kill().unwrap();
        let deadline = Instant::now() + Duration::from_secs(60);
        while process.liveness() != Liveness::Ended {
            assert!(Instant::now() < deadline, "{:?}", process.liveness());
            std::thread::sleep(Duration::from_millis(10));
        }
        child.wait().unwrap();
        assert_eq!(process.liveness(), Liveness::Ended);
    }

    #[test]
    fn no_answer_is_not_an_end_but_a_reused_id_is() {
        let process = Process { id: 9, started: 100 };
        assert_eq!(process.liveness_by(Err(io::Error::other("too many open files"))), Liveness::Unknown);
        assert_eq!(process.liveness_by(Ok(Some((1, 101)))), Liveness::Ended);
    }
}
