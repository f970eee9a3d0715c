//! Turns each page of the manual into the documentation of a module.
//!
//! The pages are read as plain Markdown, which would show the lines that rustdoc hides. So what only the test needs,
//! such as a stand-in type or a call that runs the steps, is in a comment right under the example:
//!
//! ```text
//! <!-- tested with:
//! cwt::crosscheck_eval!("Given a step");
//! -->
//! ```

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FENCE_AND_COMMENT: &str = "```\n<!-- tested with:\n";
const END_OF_COMMENT: &str = "-->\n";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../docs\ncargo::rerun-if-changed=../../README.md");

    let mut modules = module("readme_of_the_repository", "../../README.md".as_ref())?;
    for entry in fs::read_dir("../../docs")? {
        let path = entry?.path();
        // The tutorial's examples are parts of one package, and a test in cargo-cwt follows them.
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md"))
            && name != "tutorial"
        {
            modules += &module(&name.to_lowercase().replace('-', "_"), &path)?;
        }
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("pages.rs"), modules)
}

fn module(name: &str, page: &Path) -> io::Result<String> {
    let mut text = fs::read_to_string(page)?.replace("\r\n", "\n");
    while let Some((before, rest)) = text.split_once(FENCE_AND_COMMENT) {
        let (more, after) = rest.split_once(END_OF_COMMENT).expect("each comment has an end");
        // A macro must be defined before it is used, so it goes above the example.
        let (macros, more): (Vec<_>, Vec<_>) =
            more.split_inclusive('\n').partition(|it| it.starts_with("macro_rules!"));
        let fence = before.rfind("```rust").expect("the comment is under an example");
        let (start, example) = before.split_at(fence + before[fence..].find('\n').expect("it has lines") + 1);
        text = format!("{start}{}{example}{}```\n{after}", macros.concat(), more.concat());
    }
    assert!(!text.contains("<!-- tested with"), "{}: a comment is not right under its example", page.display());
    Ok(format!("#[doc = {text:?}]\nmod {name} {{}}\n"))
}
