//! Attachments as Jenkins and GitLab read them: files, each named by a line of its scenario's `system-out`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use cwt_core::attachment::{Attached, Content, LINK, LOG};
use cwt_project::workspace::{real_path, way_down};
use cwt_results::record::Attempt;

/// How many hexadecimal digits a file's name has before its extension.
const HASH_DIGITS: usize = 16;
const MAX_STEM_LENGTH: usize = 60;

/// `FILE.attachments`, beside a report. A file's name has a hash of its content, so any number of processes can share it.
pub struct AttachmentFolder(PathBuf);

/// The attachments of one scenario.
#[derive(Default)]
pub struct Saved {
    /// What its `system-out` starts with.
    pub markers: String,
    /// The name of each file, on a line of its own.
    pub names: String,
}

impl AttachmentFolder {
    /// That of the report at this path. It is made when the first file is saved.
    pub fn of(report: &Path) -> Self {
        let mut name = OsString::from(report);
        name.push(".attachments");
        Self(name.into())
    }

    /// Saves all but logs and links, which are in the step log.
    pub fn save(&self, attempts: &[Attempt]) -> Saved {
        let all = attempts.iter().flat_map(|attempt| &attempt.actions).flat_map(|action| &action.attachments);
        let mut files: Vec<_> = all.filter(|file| ![LOG, LINK].contains(&file.media_type.as_str())).rev().collect();
        // GitLab shows only the first, as a picture. The latest is the nearest to the failure.
        files.sort_by_key(|file| !file.media_type.starts_with("image/"));
        let mut saved = Saved::default();
        for attached in files {
            let name = file_name(attached);
            saved.markers += &match self.write(&name, bytes(attached)) {
                Ok(path) => format!("[[ATTACHMENT|{}]]\n", path_for_ci(&path)),
                // The report may be the only file that can be written there, and its verdict matters more.
                Err(error) => format!("cannot save the attachment {}: {error}\n", self.0.join(&name).display()),
            };
            saved.names += &(name + "\n");
        }
        saved
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.0.join(name);
        fs::create_dir_all(&self.0)?;
        if !path.exists() {
            // Windows may refuse to replace the same file that another process has just written.
            cwt_os::whole_file::write(&path, bytes).or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
        }
        Ok(real_path(&path).unwrap_or(path))
    }

    /// Removes the files of earlier runs, and the folder if that leaves it empty. `names` has one on each line.
    pub fn keep_only(&self, names: &str) {
        let kept: HashSet<_> = names.lines().collect();
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            if entry.file_name().to_str().is_some_and(|name| has_hash(name) && !kept.contains(name)) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let _ = fs::remove_dir(&self.0);
    }
}

fn bytes(attached: &Attached) -> &[u8] {
    match &attached.content {
        Content::Text(text) => text.as_bytes(),
        Content::Bytes(bytes) => bytes,
    }
}

/// `STEM-HASH.EXTENSION`, in characters that mean nothing to a file system, a URL or a marker.
fn file_name(attached: &Attached) -> String {
    let given = Path::new(attached.file_name.as_deref().unwrap_or_default());
    let stem = given.file_stem().map_or("attachment".into(), |stem| stem.to_string_lossy());
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let stem: String = stem.chars().map(plain).take(MAX_STEM_LENGTH).collect();
    let given_extension = given.extension().and_then(|extension| extension.to_str()).filter(|it| is_extension(it));
    let extension = given_extension.unwrap_or_else(|| extension_of(attached));
    let mut hash = DefaultHasher::new();
    bytes(attached).hash(&mut hash);
    format!("{stem}-{:0HASH_DIGITS$x}.{extension}", hash.finish())
}

fn is_extension(text: &str) -> bool {
    (1..=8).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Most media types end in their usual extension, as `image/png` and `application/problem+json` do.
fn extension_of(attached: &Attached) -> &str {
    let media_type = attached.media_type.split(';').next().unwrap_or_default().trim();
    match (media_type, media_type.rsplit(['/', '+']).next(), &attached.content) {
        ("image/svg+xml", ..) => "svg",
        ("text/plain", ..) => "txt",
        (_, Some(end), _) if is_extension(end) => end,
        (.., Content::Text(_)) => "txt",
        (.., Content::Bytes(_)) => "bin",
    }
}

/// Whether [`file_name`] may have made it.
fn has_hash(name: &str) -> bool {
    let hash = name.rsplit_once('.').and_then(|(stem, _)| stem.rsplit_once('-')).map_or("", |(_, hash)| hash);
    hash.len() == HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// GitLab looks for it among the job's artifacts, by its way from the checkout. Jenkins opens an absolute path.
fn path_for_ci(path: &Path) -> String {
    let checkout = std::env::var_os("CI_PROJECT_DIR").and_then(|folder| real_path(Path::new(&folder)));
    checkout.and_then(|checkout| way_down(&checkout, path)).unwrap_or_else(|| path.display().to_string())
}

#[test]
fn a_file_s_name_is_plain_and_has_an_extension() {
    for (given, media_type, stem, extension) in [
        (Some("shot.png"), "application/octet-stream", "shot", "png"),
        (Some("../../a|b]] é.c]]"), "image/svg+xml", "a_b____", "svg"),
        (Some(".."), "application/problem+json; charset=utf-8", "attachment", "json"),
        (None, "application/octet-stream", "attachment", "bin"),
        (None, "", "attachment", "bin"),
    ] {
        let content = Content::Bytes(vec![1]);
        let name = file_name(&Attached { content, media_type: media_type.into(), file_name: given.map(Into::into) });
        assert!(has_hash(&name), "{name}");
        assert_eq!((name.rsplit_once('-').unwrap().0, name.rsplit_once('.').unwrap().1), (stem, extension));
    }
}
