//! Where this program stands among cargo's packages.

use std::path::{Component, Path, PathBuf};

/// Cargo and nextest start a test in its package's folder, so that is the root.
pub struct Workspace {
    pub root: PathBuf,
    /// The workspace's folder; the root again if there is no workspace above it.
    top: PathBuf,
}

fn manifest_has(folder: &Path, table: &str) -> bool {
    let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    manifest.lines().any(|line| line.trim_start().strip_prefix(table).is_some_and(|rest| rest.starts_with([']', '.'])))
}

impl Workspace {
    pub fn of_current_folder() -> Self {
        let root = std::env::current_dir().unwrap_or_default();
        let is_package = root.join("Cargo.toml").exists();
        let top = root
            .ancestors()
            .find(|folder| is_package && manifest_has(folder, "[workspace"))
            .unwrap_or(&root)
            .to_owned();
        Self { root, top }
    }

    /// The folders that a relative path is looked up from, nearest first.
    pub fn bases(&self) -> impl Iterator<Item = &Path> {
        self.root.ancestors().take_while(|folder| folder.starts_with(&self.top))
    }

    /// The other member of the workspace that `path` is in.
    pub fn other_member<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let mut folders = path.ancestors().take_while(|folder| folder.starts_with(&self.top));
        // A package with a workspace of its own, as under `target`, is no member.
        let package = folders.find(|folder| *folder == self.root || manifest_has(folder, "[package"))?;
        (package != self.root && (package == self.top || !manifest_has(package, "[workspace"))).then_some(package)
    }

    /// The path as users see it: from the root where that is short, and with `/` on every system.
    pub fn show(&self, path: &Path) -> String {
        let mut plain = PathBuf::new();
        for component in path.components() {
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

/// The program's file name, without the hash that cargo adds.
pub fn program_name() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    let without_hash =
        stem.rsplit_once('-').filter(|(_, hash)| hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
    without_hash.map_or(&*stem, |(name, _)| name).to_owned()
}

/// A folder of ours under cargo's target folder.
pub fn state_folder() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    let profile = program.ancestors().skip(1).find(|folder| !folder.ends_with("deps") && !folder.ends_with("examples"));
    profile.unwrap_or(Path::new("target")).join("cwt")
}

/// A short name for a text, the same in every run and release (FNV-1a).
pub fn fingerprint(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}
