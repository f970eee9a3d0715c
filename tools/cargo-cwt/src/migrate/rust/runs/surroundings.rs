//! Lists what is around a run and no longer has its effect: a runtime's options, a time limit, features not read.

use std::path::PathBuf;

use syn::{Expr, Item, Meta};

use super::glob::folder_of;
use super::run::{Position, Run};
use crate::migrate::features::Features;
use crate::migrate::file::Edits;
use crate::migrate::rust::syntax::{items, last_name, string_value, tokens};

/// What polls a future beside a timer or beside other futures.
const COMBINATORS: [&str; 6] = ["join", "race", "select", "timeout", "timeout_at", "try_join"];

/// The options of `#[tokio::main]` that only say which threads there are.
const THREAD_OPTIONS: [&str; 2] = ["flavor", "worker_threads"];

impl Run<'_> {
    /// Steps now run on cwt's runtime, whichever one the run is started from.
    pub(super) fn check_runtime(&self, edits: &mut Edits) {
        let code = &self.source.text()[self.item_range.clone()];
        if code.contains("start_paused") || code.contains("time::pause") {
            edits.leave_to_user(
                self.start(),
                "time is no longer paused: steps run on cwt's runtime, so each sleep takes its full time.\n\
                 Make such a step a plain `fn`, which blocks on a runtime of its own with `start_paused(true)`.",
            );
        }
        if (code.contains("current_thread") || code.contains("LocalSet"))
            && code[..self.start() - self.item_range.start].contains("spawn")
        {
            edits.leave_to_user(
                self.start(),
                "the run blocks this thread, so the tasks that are spawned here will stand still.\n\
                 Spawn them in a `#[cwt::before_all]` hook or a `#[cwt::fixture(scope = run)]`.",
            );
        }
        let Item::Fn(function) = self.item else { return };
        for attribute in function.attrs.iter().filter(|it| ["main", "test"].contains(&&*last_name(it.path()))) {
            let Meta::List(list) = &attribute.meta else { continue };
            for pair in tokens(&list.tokens).windows(2).filter(|pair| pair[1].is("=")) {
                let option = &*pair[0].text;
                let message =
                    format!("`{option}` no longer applies to steps, which run on cwt's multi-thread runtime.");
                match option {
                    "start_paused" | "crate" => {}
                    _ if THREAD_OPTIONS.contains(&option) => edits.remark(self.start(), message),
                    _ => {
                        edits.leave_to_user(self.start(), message + "\nGive a step that needs it a runtime of its own.")
                    }
                }
            }
        }
    }

    /// cucumber-rs's run was a future, which let others go on while it waited.
    pub(super) fn check_polling(&self, edits: &mut Edits) {
        let words = tokens(self.item);
        let start = self.start();
        // For each bracket that is open at the run, the word in front of it.
        let mut callers = Vec::new();
        let mut last = "";
        for word in words.iter().take_while(|word| word.range.start < start) {
            match &*word.text {
                "(" | "[" | "{" => callers.push(std::mem::take(&mut last)),
                ")" | "]" | "}" => drop(callers.pop()),
                "!" => {}
                text => last = text,
            }
        }
        let is_handed_on = self.position == Position::Future && callers.last() != Some(&"block_on");
        if is_handed_on || callers.iter().any(|caller| COMBINATORS.contains(caller)) {
            edits.leave_to_user(
                start,
                "the run now blocks until it ends, so a timeout around it cannot fire, and a future beside it stands still.\n\
                 Set `timeout` in .config/cwt.toml, and start other work in a `#[cwt::before_all]` hook.",
            );
        }
    }

    /// The features' path or glob, if it is a literal or a constant of this file.
    pub(super) fn written_path(&self) -> Option<String> {
        let Expr::Path(name) = self.features() else { return string_value(self.features()) };
        items(&self.source.tree).into_iter().find_map(|(_, item)| match item {
            Item::Const(it) if name.path.is_ident(&it.ident) => string_value(&it.expr),
            _ => None,
        })
    }

    /// The file or folder that holds all its features, if that is written.
    fn written_place(&self) -> Option<String> {
        let written = self.written_path()?;
        Some(if self.glob.is_some() { folder_of(&written).to_owned() } else { written })
    }

    /// Where its features are for a caller in each of these folders, as far as that is known.
    pub(super) fn real_paths(&self, folders: &[PathBuf]) -> Vec<Option<PathBuf>> {
        let written = self.written_place();
        folders.iter().map(|folder| folder.join(written.as_ref()?).canonicalize().ok()).collect()
    }

    /// The values that steps get can only be kept for the features that have been read.
    pub(super) fn check_features(&self, folders: &[PathBuf], features: &Features, edits: &mut Edits) {
        let written = self.written_place();
        let is_read = match &written {
            // cucumber-rs also took a path that starts with `/` from the package's folder.
            Some(path) => folders.iter().any(|folder| {
                [path, path.trim_start_matches('/')].iter().any(|it| features.has_all_at(&folder.join(it)))
            }),
            None => !features.is_empty() && !self.source.text_of(self.features()).contains(".."),
        };
        let advice = "against \"Values that differ\" in cwt's docs/porting-cucumber-rs.md";
        if !is_read {
            let message = format!(
                "this run's features may be missing, ignored by git or outside the workspace, so its steps may get other values.\n\
                 Port again with the features inside the workspace, or check them {advice}."
            );
            edits.leave_to_user(self.start(), message);
        } else if written.is_none() {
            let message = format!(
                "this run computes its path, and only the workspace's features have been read.\nCheck any others {advice}."
            );
            edits.remark(self.start(), message);
        }
    }
}
