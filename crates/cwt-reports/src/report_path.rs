//! What the FILE of `--report KIND:FILE` names.

use std::io;
use std::path::{Path, PathBuf};

use cwt_project::features::is_feature_name;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(PartialEq)]
pub enum ReportPath {
    /// The real path of a plain file, which need not be there yet.
    File(PathBuf),
    /// A pipe, a device or anything else that can only be written from start to end.
    Stream(PathBuf),
}

pub enum Unusable {
    Feature,
    Io(io::Error),
}

impl ReportPath {
    /// Makes the file's folder, but not the file. `features` has the real paths of the features that were found.
    pub fn resolve(name: &str, root: &Path, features: &[PathBuf]) -> Result<Self, Unusable> {
        if is_feature_name(name) {
            return Err(Unusable::Feature);
        }
        let path = root.join(name);
        if path.exists() && !path.is_file() {
            return Ok(Self::Stream(path));
        }
        let real = real_path(path).map_err(Unusable::Io)?;
        let is_feature = is_feature_name(&real.to_string_lossy()) || features.contains(&real);
        if is_feature { Err(Unusable::Feature) } else { Ok(Self::File(real)) }
    }
}

/// It is the same before and after the file is made, also if a link leads to it.
fn real_path(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        let (false, Some(folder), Some(name)) = (path.exists(), path.parent(), path.file_name()) else { break };
        std::fs::create_dir_all(folder)?;
        match path.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    path.canonicalize()
}
