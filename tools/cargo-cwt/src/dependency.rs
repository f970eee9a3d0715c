//! Where a package gets cwt from: what `init` and `migrate` write into a manifest.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use toml_edit::InlineTable;
use url::Url;

use crate::manifest::Manifest;
use crate::walk::show;

/// The library's package.
pub const PACKAGE: &str = "cwt-bdd";

#[derive(Args)]
pub struct Source {
    /// Take cwt from this git repository [default: where this tool was installed from]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take cwt from this folder
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

impl Source {
    pub fn is_given(&self) -> bool {
        self.git.is_some() || self.path.is_some()
    }

    /// The value of the key `cwt-bdd`, for the manifest in `folder`.
    pub fn dependency(&self, folder: &Path) -> anyhow::Result<InlineTable> {
        match (&self.git, &self.path) {
            (Some(url), _) => from_git(url),
            (_, Some(path)) => from_path(path, folder),
            _ => like_this_tool().context("say where cwt comes from, with `--git URL` or `--path DIR`"),
        }
    }
}

fn from_git(url: &str) -> anyhow::Result<InlineTable> {
    if Url::parse(url).is_ok_and(|url| !url.cannot_be_a_base()) {
        return Ok(InlineTable::from_iter([("git", url)]));
    }
    match Path::new(url).canonicalize().ok().and_then(|folder| Url::from_file_path(folder).ok()) {
        Some(local) => bail!("--git takes a URL, and `{url}` is a folder; write `--git {local}`, or use --path"),
        None => bail!("--git takes a URL that starts with `https://`, `ssh://` or `file://`, not `{url}`"),
    }
}

/// A relative path stays relative, so that the manifest works in every copy of the user's repository.
fn from_path(path: &Path, folder: &Path) -> anyhow::Result<InlineTable> {
    ensure!(
        holds_the_library(path),
        "`{}` is not the folder of the package `{PACKAGE}`, which --path takes",
        show(path)
    );
    let from_folder =
        if path.is_relative() { pathdiff::diff_paths(path.canonicalize()?, folder.canonicalize()?) } else { None };
    let path = from_folder.as_deref().unwrap_or(path);
    let text = path.to_str().with_context(|| format!("a manifest cannot hold {}, which is not UTF-8", show(path)))?;
    Ok(InlineTable::from_iter([("path", text.replace(std::path::MAIN_SEPARATOR, "/"))]))
}

fn holds_the_library(folder: &Path) -> bool {
    Manifest::read(&folder.join("Cargo.toml"))
        .is_ok_and(|it| it.document.get("package").and_then(|package| package.get("name")?.as_str()) == Some(PACKAGE))
}

/// The tool and the library must be of one version, so the best default is the tool's own source.
/// `cargo install` records that beside the folder `bin`, in keys such as `cargo-cwt 0.2.0 (git+URL#COMMIT)`.
fn like_this_tool() -> Option<InlineTable> {
    let record = Manifest::read(&std::env::current_exe().ok()?.parent()?.with_file_name(".crates.toml")).ok()?;
    let start = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
    let mut installed = record.document.get("v1")?.as_table()?.iter();
    let (kind, url) = installed.find_map(|(key, _)| key.strip_prefix(start)?.strip_suffix(')')?.split_once('+'))?;
    let url = Url::parse(url).ok()?;
    match kind {
        "git" => {
            let mut dependency = InlineTable::from_iter([("git", &url[..url::Position::AfterPath])]);
            // The branch, tag or revision.
            dependency.extend(url.query_pairs().map(|(key, value)| (key.into_owned(), value.into_owned())));
            Some(dependency)
        }
        "path" => from_path(url.to_file_path().ok()?.parent()?, Path::new("")).ok(),
        _ => Some(InlineTable::from_iter([("version", env!("CARGO_PKG_VERSION"))])),
    }
}
