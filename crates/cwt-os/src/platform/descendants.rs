//! Killing the programs that steps have started and left running.

use std::io;
use std::process::{Command, Stdio};

use libc::pid_t;

use super::detached::DETACHED;
use super::unix::kill;

/// The processes that this one starts after a moment, with all that they start in turn.
pub struct Descendants {
    /// The children that were there already, such as a server that `main` has started, or a shell's `tee`.
    spared: Vec<pid_t>,
}

impl Descendants {
    /// Those that are started from now on.
    pub fn from_now_on() -> Self {
        // Listing all processes takes longer than a short run, and few programs have a child yet.
        let processes = if has_children() { all_processes() } else { Vec::new() };
        Self { spared: children(&processes, own_id()).collect() }
    }

    /// Kills them, except those that are meant to outlive this process.
    pub fn kill(mut self) {
        // The lock keeps a process from being detached meanwhile.
        let detached = cwt_core::lock(&DETACHED);
        self.spared.extend(detached.iter());
        descendants(&all_processes(), own_id(), &self.spared).into_iter().for_each(kill);
    }
}

struct Process {
    id: pid_t,
    parent: pid_t,
}

fn own_id() -> pid_t {
    std::process::id() as pid_t
}

fn children(processes: &[Process], parent: pid_t) -> impl Iterator<Item = pid_t> {
    processes.iter().filter(move |process| process.parent == parent).map(|process| process.id)
}

fn descendants(processes: &[Process], ancestor: pid_t, spared: &[pid_t]) -> Vec<pid_t> {
    let mut found = Vec::new();
    let mut parents = vec![ancestor];
    while let Some(parent) = parents.pop() {
        for child in children(processes, parent).filter(|child| !spared.contains(child)) {
            found.push(child);
            parents.push(child);
        }
    }
    found
}

#[expect(unsafe_code, reason = "the standard library can wait only for a child that it has started")]
fn has_children() -> bool {
    // SAFETY: zeroes are a valid `siginfo_t`. With these flags the call neither blocks nor reaps a child.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(libc::P_ALL, 0, &raw mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT) == 0
    }
}

/// macOS has no `/proc`, and a small Linux container has no `ps`.
fn all_processes() -> Vec<Process> {
    let listed = listed_in_proc();
    if listed.is_empty() { listed_by_ps().unwrap_or_default() } else { listed }
}

fn listed_in_proc() -> Vec<Process> {
    let read = |folder: io::Result<std::fs::DirEntry>| {
        let folder = folder.ok()?;
        let id = folder.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(folder.path().join("stat")).ok()?;
        // The parent follows the state, which follows the name. That is in parentheses, and may hold anything.
        let parent = String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)?.parse().ok()?;
        Some(Process { id, parent })
    };
    std::fs::read_dir("/proc").into_iter().flatten().filter_map(read).collect()
}

fn listed_by_ps() -> io::Result<Vec<Process>> {
    let mut command = Command::new("ps");
    command.args(["-A", "-o", "pid=", "-o", "ppid="]);
    let ps = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let id_of_ps = ps.id() as pid_t;
    let output = ps.wait_with_output()?;
    let read = |line: &str| {
        let (id, parent) = line.trim().split_once(' ')?;
        Some(Process { id: id.parse().ok()?, parent: parent.trim().parse().ok()? })
    };
    let lines = String::from_utf8_lossy(&output.stdout);
    Ok(lines.lines().filter_map(read).filter(|process| process.id != id_of_ps).collect())
}

#[test]
fn each_way_to_list_processes_finds_a_grandchild_unless_its_parent_is_spared() {
    use std::io::BufRead;

    let mut shell = Command::new("sh").args(["-c", "sleep 60 & echo $!; wait"]).stdout(Stdio::piped()).spawn().unwrap();
    let child = shell.id() as pid_t;
    let line = io::BufReader::new(shell.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let grandchild: pid_t = line.parse().unwrap();
    let had_children = has_children();
    let lists = [all_processes(), listed_by_ps().unwrap()];
    kill(grandchild);
    shell.wait().unwrap();

    assert!(had_children);
    for processes in lists {
        let found = descendants(&processes, own_id(), &[]);
        assert!(found.contains(&child) && found.contains(&grandchild), "{found:?}");
        assert!(!descendants(&processes, own_id(), &[child]).contains(&grandchild));
    }
}
