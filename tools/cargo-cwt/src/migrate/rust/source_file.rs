//! A file of Rust that is being ported, and the edits that depend on its layout.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Context;
use cargo_metadata::Target;
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Attribute, Block};

use super::names::Names;
use super::syntax::{range, tokens};
use crate::migrate::file::{Edits, File};
use crate::walk::show;

/// Which module of which target a file is.
#[derive(Clone, PartialEq)]
pub struct Place {
    /// The target's first file.
    pub target: PathBuf,
    pub harness: Harness,
    /// As `module_path!()` gives it.
    pub module: Vec<String>,
}

/// Whose `main` runs a target's code, and so whom the command line is meant for.
#[derive(Clone, Copy, PartialEq)]
pub enum Harness {
    OwnMain,
    Libtest,
    /// That of whatever calls it.
    Library,
}

impl Harness {
    pub fn of(target: &Target, is_test_with_own_main: bool) -> Self {
        if target.is_test() && !is_test_with_own_main {
            Self::Libtest
        } else if target.is_test() || target.is_bin() || target.is_example() || target.is_bench() {
            Self::OwnMain
        } else {
            Self::Library
        }
    }
}

pub struct SourceFile {
    pub file: File,
    pub tree: syn::File,
    /// The number of its package.
    pub package: usize,
    /// A file may be a module of several targets.
    pub places: Vec<Place>,
    pub names: Names,
}

impl SourceFile {
    pub fn text(&self) -> &str {
        &self.file.text
    }

    pub fn text_of(&self, node: &impl Spanned) -> &str {
        &self.file.text[range(node)]
    }

    pub fn shares_a_target_with(&self, other: &Self) -> bool {
        let is_shared = |place: &Place| other.places.iter().any(|theirs| theirs.target == place.target);
        self.file.path == other.file.path || self.places.iter().any(is_shared)
    }

    pub fn is_in_library(&self) -> bool {
        self.places.iter().any(|place| place.harness == Harness::Library)
    }

    pub fn apply(&mut self, edits: Edits) -> anyhow::Result<()> {
        let before = self.file.text.clone();
        self.file.apply(edits);
        if self.file.text != before {
            let failed =
                || format!("porting {} gave code that is not Rust, which is a fault in cwt", show(&self.file.path));
            self.tree = syn::parse_str(&self.file.text).with_context(failed)?;
        }
        Ok(())
    }

    pub fn margin_at(&self, offset: usize) -> &str {
        self.file.margin_at(offset)
    }

    /// One level of indentation, as this file writes it.
    pub fn indent(&self) -> &str {
        let after_braces = self.text().split_inclusive('\n').scan((0, false), |(offset, is_inside), line| {
            let start = std::mem::replace(offset, *offset + line.len());
            Some(std::mem::replace(is_inside, line.trim_end().ends_with('{')).then_some(start))
        });
        after_braces.flatten().map(|start| self.margin_at(start)).find(|it| !it.is_empty()).unwrap_or("    ")
    }

    /// A function that is to stand at `margin`. Its first line is not indented.
    pub fn function(&self, margin: &str, heading: &[String], body: &[String]) -> String {
        let body: String = body.iter().map(|line| format!("\n{margin}{}{line}", self.indent())).collect();
        format!("{} {{{body}\n{margin}}}", heading.join(&format!("\n{margin}")))
    }

    /// The `#[cfg]`s among these attributes, which whatever is made from the item must have too.
    pub fn conditions(&self, attributes: &[Attribute]) -> Vec<String> {
        attributes.iter().filter(|it| it.path().is_ident("cfg")).map(|it| self.text_of(it).to_owned()).collect()
    }

    /// Puts statements at the start of a function's body.
    pub fn prepend(&self, body: &Block, statements: &[String], edits: &mut Edits) {
        let start = range(body).start + 1;
        match body.stmts.first().map(|first| range(first).start) {
            _ if statements.is_empty() => {}
            Some(first) if self.text()[start..first].contains('\n') => {
                let next_line = start + self.text()[start..].find('\n').unwrap_or_default() + 1;
                let margin = self.margin_at(first);
                edits.insert(next_line, statements.iter().map(|it| format!("{margin}{it}\n")).collect::<String>());
            }
            _ => edits.insert(start, format!(" {}", statements.join(" "))),
        }
    }

    /// The comments inside a node, apart from those in the ranges that are kept.
    pub fn comments_in(&self, node: &impl ToTokens, kept: &[Range<usize>]) -> Vec<String> {
        let tokens = tokens(node);
        let gaps = tokens.windows(2).map(|pair| pair[0].range.end..pair[1].range.start);
        let lost = gaps.filter(|gap| !gap.is_empty() && !kept.iter().any(|range| range.contains(&gap.start)));
        let comments = lost.map(|gap| self.text()[gap].trim()).filter(|gap| gap.starts_with('/'));
        comments.flat_map(str::lines).map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
    }

    /// Removes some of the items of a list that has commas between them, though not all.
    pub fn remove_from_list(&self, items: &[Range<usize>], goes: impl Fn(usize) -> bool, edits: &mut Edits) {
        let last_kept = (0..items.len()).rfind(|position| !goes(*position)).unwrap_or_default();
        for position in (0..last_kept).filter(|position| goes(*position)) {
            edits.replace(items[position].start..items[position + 1].start, "");
        }
        if let Some(last) = items[last_kept + 1..].last() {
            edits.replace(items[last_kept].end..last.end, "");
        }
    }
}
