//! A PostgreSQL server of our own. It listens only on a socket in a private temporary folder, so it
//! needs neither a free port nor a password.

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::Result;

/// The data is thrown away, so nothing needs to reach the disk.
const SETTINGS: &str = "listen_addresses = ''\nfsync = off\n";

/// Dropping it stops the server, and removes the folder.
pub struct Cluster {
    folder: TempDir,
    programs: PathBuf,
    /// The user and group to run as, if not ours.
    account: Option<(u32, u32)>,
}

impl Cluster {
    pub fn start() -> Result<Self> {
        let folder =
            tempfile::Builder::new().prefix("postgres-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        // PostgreSQL refuses to run as root, which many CI jobs are.
        let account = if folder.path().metadata()?.uid() == 0 { Some((nobody("-u")?, nobody("-g")?)) } else { None };
        if let Some((user, group)) = account {
            chown(&folder, Some(user), Some(group))?;
        }
        // From here on, a failure drops it, so a server that has half started is stopped too.
        let cluster = Self { folder, programs: find_programs()?, account };
        cluster
            .run("initdb", &["--username=postgres", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"])?;
        let settings = format!("{SETTINGS}unix_socket_directories = '{}'\n", cluster.socket_folder().display());
        std::fs::write(cluster.data().join("postgresql.auto.conf"), settings)?;
        cluster.run("pg_ctl", &["start", "--wait", "--log=log"])?;
        Ok(cluster)
    }

    pub fn socket_folder(&self) -> &Path {
        self.folder.path()
    }

    fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Result {
        let mut command = Command::new(self.programs.join(program));
        // A `PGPORT` of the user's would rename the socket.
        command.args(arguments).current_dir(&self.folder).env("PGDATA", self.data()).env_remove("PGPORT");
        if let Some((user, group)) = self.account {
            command.uid(user).gid(group);
        }
        let output = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
        if output.status.success() {
            return Ok(());
        }
        let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
        Err(format!("{program} failed: {}{log}", String::from_utf8_lossy(&output.stderr)).into())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.data().join("postmaster.pid").exists() {
            self.run("pg_ctl", &["stop", "--wait", "--mode=fast"]).expect("PostgreSQL stops");
        }
    }
}

fn nobody(flag: &str) -> Result<u32> {
    Ok(String::from_utf8(Command::new("id").args([flag, "nobody"]).output()?.stdout)?.trim().parse()?)
}

/// Debian keeps the server's programs off the `PATH`, in a folder for each version.
fn find_programs() -> Result<PathBuf> {
    let versions = Path::new("/usr/lib/postgresql").read_dir().into_iter().flatten().flatten();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders = std::env::split_paths(&path).chain(versions.map(|version| version.path().join("bin")));
    let found = folders.find(|folder| folder.join("initdb").exists() && folder.join("pg_ctl").exists());
    Ok(found.ok_or("PostgreSQL is not installed: on Debian, run `apt-get install postgresql`")?)
}
