//! One spelling for each path, so that paths can be compared and shown.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, Prefix};

use super::Workspace;

/// On Windows, turns `\\?\C:\a` into `C:\a` and `\\?\UNC\host\share` into `\\host\share`. `canonicalize` gives the first
/// form of each, and `Path` takes it for another place than the second.
pub fn without_verbatim_prefix(path: &Path) -> PathBuf {
    let mut components = path.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return path.to_owned() };
    let mut plain = OsString::from(match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
        Prefix::VerbatimUNC(host, share) => format!(r"\\{}\{}", host.display(), share.display()),
        _ => return path.to_owned(),
    });
    plain.push(components.as_path());
    plain.into()
}

/// The path with its links resolved, spelled as the current folder is.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    Some(without_verbatim_prefix(&path.canonicalize().ok()?))
}

impl Workspace {
    /// Spells a path that may be canonical as the root is spelled. On Windows the two can differ by more than the
    /// prefix, since the current folder may have a short name such as `RUNNER~1`, or be on a mapped drive.
    pub fn respell(&self, path: &Path) -> PathBuf {
        let plain = without_verbatim_prefix(path);
        if plain == path {
            return plain;
        }
        let under = |base: &Path| Some(base.join(plain.strip_prefix(real_path(base)?).ok()?));
        self.bases().find_map(under).unwrap_or(plain)
    }

    /// Undoes `show`.
    pub fn path_of_shown(&self, shown: &str) -> PathBuf {
        let inner = shown.trim_start_matches("../");
        let up = (shown.len() - inner.len()) / "../".len();
        self.root.ancestors().nth(up).unwrap_or(&self.root).join(inner)
    }

    /// The path as users see it: from the root where that is short, and with `/` on every system.
    pub fn show(&self, path: &Path) -> String {
        let mut plain = PathBuf::new();
        for component in self.respell(path).components() {
            match component {
                Component::ParentDir if plain.starts_with(&self.root) && plain != self.root && !plain.is_symlink() => {
                    _ = plain.pop()
                }
                component => plain.push(component),
            }
        }
        let relative = self
            .bases()
            .enumerate()
            .find_map(|(up, base)| Some(Path::new(&"../".repeat(up)).join(plain.strip_prefix(base).ok()?)));
        let shown = relative.unwrap_or(plain).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if shown.is_empty() { ".".to_owned() } else { shown }
    }
}
