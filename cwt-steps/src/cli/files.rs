//! The steps that make files and folders, and look for them.

use std::fs;
use std::io;
use std::path::Path;

use cwt::{DocString, Vars, given, then};
use walkdir::WalkDir;

use super::lookup::package_folder;
use super::state::Cli;
use crate::Result;
use crate::checks::Format;
use crate::shorten::shortened;

/// A doc string as a file or as input: its variables are filled in, and its last line gets a break.
pub(super) fn content_of(doc_string: &DocString, vars: &Vars) -> String {
    match Format::of(doc_string) {
        _ if doc_string.is_empty() => String::new(),
        Format::Text => vars.expand(doc_string) + "\n",
        Format::Json => vars.expand_json(doc_string) + "\n",
    }
}

/// `Given a file "PATH" with:`, which holds the doc string and a line break. Its folders are made too.
#[given("a file {string} with:")]
pub fn file(cli: &Cli, vars: &Vars, path: &str, content: &DocString) -> Result {
    write(cli, &vars.expand(path), &content_of(content, vars))
}

/// `Given a file "PATH" with "TEXT"`, and no line break.
#[given("a file {string} with {string}")]
pub fn file_with_text(cli: &Cli, vars: &Vars, path: &str, text: &str) -> Result {
    write(cli, &vars.expand(path), &vars.expand(text))
}

fn write(cli: &Cli, path: &str, content: &str) -> Result {
    let whole = cli.path(path)?;
    let written = whole.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&whole, content));
    Ok(written.map_err(|error| format!("cannot write {path}: {error}"))?)
}

/// `Given a folder "PATH"`
#[given("a folder {string}")]
pub fn folder(cli: &Cli, vars: &Vars, path: &str) -> Result {
    let path = vars.expand(path);
    Ok(fs::create_dir_all(cli.path(&path)?).map_err(|error| format!("cannot make {path}: {error}"))?)
}

/// `Given I am in the folder "PATH"`. Programs start there, and so do the paths of later steps.
#[given("I am in the folder {string}")]
pub fn enter(cli: &mut Cli, vars: &Vars, path: &str) -> Result {
    let whole = cli.path(vars.expand(path))?;
    if !whole.is_dir() {
        return Err(format!("there is no folder {path}; {}", listing(cli)).into());
    }
    cli.current = whole;
    Ok(())
}

/// `Given a copy of "PATH"`, which starts at the package's folder. It copies a file, or what a folder holds.
#[given("a copy of {string}")]
pub fn copy(cli: &Cli, vars: &Vars, path: &str) -> Result {
    let original = package_folder().join(vars.expand(path));
    Ok(copy_into(&original, &cli.current).map_err(|error| format!("cannot copy {path}: {error}"))?)
}

/// Links are followed, so that nothing in the copy leads back to an original.
fn copy_into(original: &Path, folder: &Path) -> io::Result<()> {
    let base = if original.is_dir() { original } else { original.parent().unwrap_or(original) };
    for entry in WalkDir::new(original).follow_links(true) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(base).map_err(io::Error::other)?);
        if entry.file_type().is_dir() { fs::create_dir_all(copy)? } else { _ = fs::copy(entry.path(), copy)? }
    }
    Ok(())
}

/// `Then "PATH" exists`, as a file or a folder.
#[then("{string} exists")]
pub fn exists(cli: &Cli, vars: &Vars, path: &str) -> Result {
    assert!(cli.path(vars.expand(path))?.exists(), "{path} does not exist; {}", listing(cli));
    Ok(())
}

/// `Then "PATH" does not exist`
#[then("{string} does not exist")]
pub fn does_not_exist(cli: &Cli, vars: &Vars, path: &str) -> Result {
    if path.contains(['*', '?']) {
        return Err("a path has no wildcards, so this would always pass; name each file".into());
    }
    assert!(cli.path(vars.expand(path))?.symlink_metadata().is_err(), "{path} exists");
    Ok(())
}

pub(super) fn read(cli: &Cli, path: &str) -> Result<Vec<u8>> {
    Ok(fs::read(cli.path(path)?).map_err(|error| format!("cannot read {path}: {error}; {}", listing(cli)))?)
}

/// Ends a message about a file that is missing.
fn listing(cli: &Cli) -> String {
    let entries = WalkDir::new(&cli.current).min_depth(1).sort_by_file_name().into_iter().flatten();
    let paths: String = entries
        .filter_map(|it| Some(format!("  {}\n", it.path().strip_prefix(&cli.current).ok()?.display())))
        .collect();
    if paths.is_empty() { "the folder is empty".to_owned() } else { format!("the folder has:\n{}", shortened(&paths)) }
}
