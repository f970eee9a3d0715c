//! Paths as users see them.

use std::path::{Component, Path, PathBuf};

use super::package::Workspace;
use super::spelling::{real_path, way, without_verbatim_prefix};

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
            // A `..` undoes a folder's name, and never another `..`.
            let is_below_root = plain.starts_with(&self.root) && plain != self.root && plain.file_name().is_some();
            match component {
                Component::ParentDir if is_below_root && !plain.is_symlink() => _ = plain.pop(),
                component => plain.push(component),
            }
        }
        let relative = self.bases().any(|base| plain.starts_with(base)).then(|| way(&self.root, &plain)).flatten();
        let shown = relative.unwrap_or_else(|| plain.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        if shown.is_empty() { ".".to_owned() } else { shown }
    }
}
