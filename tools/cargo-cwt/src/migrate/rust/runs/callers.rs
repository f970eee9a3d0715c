//! The programs that start a run. For a run in a library, they may be in other packages.

use std::path::PathBuf;

use syn::{Item, ItemFn};

use super::run::Run;
use crate::migrate::packages::Package;
use crate::migrate::rust::modules::files_of;
use crate::migrate::rust::source_file::{Harness, SourceFile};
use crate::migrate::rust::syntax::{items, last_name, mentions, tokens};
use crate::targets::tests_with_own_main;

const TOKIO_SIGNS: [&str; 6] = ["tokio", "actix_rt", "actix_web", "Runtime", "new_multi_thread", "new_current_thread"];

pub struct Callers {
    /// The folders that they run in.
    pub folders: Vec<PathBuf>,
    /// Under libtest the process's arguments are about the test functions, and not about scenarios.
    pub may_be_libtest: bool,
    pub start_tokio: bool,
}

impl Callers {
    pub fn of(run: &Run<'_>, package: &Package<'_>, sources: &[SourceFile]) -> anyhow::Result<Self> {
        let source = run.source;
        let is_called_by = |test: &ItemFn| match run.item {
            Item::Fn(own) => own.sig.ident == test.sig.ident || mentions(&test.block, &own.sig.ident.to_string()),
            _ => false,
        };
        let is_main = matches!(run.item, Item::Fn(own) if own.sig.ident == "main" && !is_test(own));
        let related = sources.iter().filter(|other| !is_main && source.shares_a_target_with(other));
        let is_in_test = related
            .flat_map(|other| items(&other.tree))
            .any(|(_, item)| matches!(item, Item::Fn(it) if is_test(it) && is_called_by(it)));
        let is_under_libtest = !is_main && source.places.iter().any(|place| place.harness == Harness::Libtest);
        let mut callers = Self {
            folders: vec![package.folder().to_owned()],
            may_be_libtest: is_in_test || is_under_libtest,
            // What a macro puts around the run cannot be seen.
            start_tokio: has_sign(run.item) || (matches!(run.item, Item::Macro(_)) && package.has_crate("tokio")),
        };
        if source.is_in_library() && !is_in_test {
            callers.add_users_of_library(source, package)?;
        }
        Ok(callers)
    }

    fn add_users_of_library(&mut self, source: &SourceFile, package: &Package<'_>) -> anyhow::Result<()> {
        let names: Vec<_> = source.places.iter().map(|place| &place.module[0]).collect();
        let mut folders = Vec::new();
        for user in &package.users {
            let own_mains = tests_with_own_main(user)?;
            for target in &user.targets {
                let harness = Harness::of(target, own_mains.contains(&target.name));
                let files = if harness == Harness::Library { Vec::new() } else { files_of(target, harness)? };
                let has = |word: &str| files.iter().any(|file| file.text.contains(word));
                if names.iter().any(|name| has(name)) {
                    folders.push(user.manifest_path.as_std_path().with_file_name(""));
                    self.may_be_libtest |= harness == Harness::Libtest;
                    self.start_tokio |= TOKIO_SIGNS.into_iter().any(has);
                }
            }
        }
        if folders.is_empty() {
            self.may_be_libtest = true;
            self.start_tokio |= package.has_crate("tokio");
        } else {
            self.folders = folders;
        }
        Ok(())
    }
}

/// Whether a program or a test of this file starts on tokio.
pub fn starts_tokio(source: &SourceFile) -> bool {
    let is_start = |item: &Item| matches!(item, Item::Fn(it) if it.sig.ident == "main" || is_test(it));
    items(&source.tree).into_iter().any(|(_, item)| is_start(item) && has_sign(item))
}

fn is_test(function: &ItemFn) -> bool {
    function.attrs.iter().any(|it| ["rstest", "test"].contains(&&*last_name(it.path())))
}

fn has_sign(item: &Item) -> bool {
    tokens(item).iter().any(|word| TOKIO_SIGNS.contains(&&*word.text))
}
