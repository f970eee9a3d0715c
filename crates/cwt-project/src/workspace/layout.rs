//! What this program's own path says about how cargo built it.
//!
//! Cargo builds into `ROOT/PROFILE/`, or with `--target` into `ROOT/TRIPLE/PROFILE/`. ROOT is the build folder, which
//! is the target folder unless it has been set apart.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::manifest::TargetKind;

pub struct Layout {
    pub program: PathBuf,
    /// Such as `target/debug`. For a program that has been moved, this is the folder that it is in.
    pub profile_folder: PathBuf,
    /// The kinds of target that cargo keeps where the program is, leaving out plain binaries.
    pub possible_kinds: &'static [TargetKind],
}

impl Layout {
    pub fn of_this_program() -> Self {
        use TargetKind::{Bench, Example, Test};
        let program = std::env::current_exe().unwrap_or_default();
        let folders: Vec<_> = program.ancestors().skip(1).map_while(Path::file_name).map(OsStr::to_str).collect();
        // The nearest folder comes first.
        let (depth, possible_kinds): (usize, &[_]) = match folders[..] {
            [Some("out"), Some(hash), _package, Some("build"), ..] if is_hash(hash) => (4, &[Test, Bench, Example]),
            [Some("deps"), ..] => (1, &[Test, Bench]),
            [Some("examples"), ..] => (1, &[Example]),
            _ => (0, &[]),
        };
        let profile_folder = program.ancestors().nth(depth + 1).unwrap_or(Path::new("target")).to_owned();
        Self { program, profile_folder, possible_kinds }
    }

    /// The profile's name, unless it is the default one.
    pub fn profile(&self) -> Option<&str> {
        self.profile_folder.file_name()?.to_str().filter(|name| *name != "debug")
    }

    /// The features of its package that the program was compiled with. `None` means that cargo's record is not there.
    ///
    /// Cargo does not document that record, so one that has another form counts as missing.
    pub fn features(&self, package: &str) -> Option<Vec<String>> {
        #[derive(serde::Deserialize)]
        struct Record {
            /// A JSON list, as text.
            features: String,
        }
        let (_, hash) = self.program.file_stem()?.to_str()?.rsplit_once('-')?;
        let folders = [format!(".fingerprint/{package}-{hash}"), format!("build/{package}/{hash}/fingerprint")];
        let files = folders.iter().filter_map(|folder| self.profile_folder.join(folder).read_dir().ok()).flatten();
        let path =
            files.flatten().map(|file| file.path()).find(|path| path.extension().is_some_and(|it| it == "json"))?;
        let record: Record = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        serde_json::from_str(&record.features).ok()
    }

    /// The value of `--target`, if cargo was given one.
    pub fn triple(&self) -> Option<&str> {
        let folder = self.profile_folder.parent()?;
        let name = folder.file_name()?.to_str()?;
        let (processor, _) = name.split_once('-')?;
        // A triple spells the processor as `armv7` or `i686` where Rust says `arm` or `x86`.
        let is_this_processor = match std::env::consts::ARCH {
            "x86" => processor.ends_with("86"),
            family => processor.starts_with(family),
        };
        // A user may name ROOT after a triple too. Cargo keeps this file only in ROOT.
        (is_this_processor && !folder.join(".rustc_info.json").exists()).then_some(name)
    }
}

fn is_hash(text: &str) -> bool {
    text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The program's file name, without the hash that cargo adds.
pub fn program_name() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    let stem = program.file_stem().unwrap_or_default().to_string_lossy();
    stem.rsplit_once('-').filter(|(_, hash)| is_hash(hash)).map_or(&*stem, |(name, _)| name).to_owned()
}
