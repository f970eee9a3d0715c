//! One spelling for each path, so that paths can be compared and shown.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, Prefix};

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

/// The way from one folder to a path, with `..` where it leads up, and with `/` on every system.
pub fn way(from: &Path, to: &Path) -> Option<String> {
    let (ups, down) = from.ancestors().enumerate().find_map(|(ups, above)| Some((ups, way_down(above, to)?)))?;
    let parts = std::iter::repeat_n("..", ups).chain(Some(down.as_str()).filter(|down| !down.is_empty()));
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// The way from a folder to one inside it, with `/` on every system.
pub fn way_down(outer: &Path, inner: &Path) -> Option<String> {
    let names = inner.strip_prefix(outer).ok()?.iter().map(|name| name.to_string_lossy());
    Some(names.collect::<Vec<_>>().join("/"))
}
