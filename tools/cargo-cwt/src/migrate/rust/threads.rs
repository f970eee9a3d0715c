//! Lists the code whose verdict may change because cwt treats other threads and tasks differently.

use syn::ItemFn;
use syn::visit::{self, Visit};

use super::source_file::SourceFile;
use super::step_function::StepFunction;
use super::syntax::{Token, closing, tokens};
use crate::migrate::file::Edits;

/// `is_followed_by_polling` takes a step function's name, and says whether the next step polls in every scenario that has it.
pub fn check(source: &SourceFile, is_followed_by_polling: &dyn Fn(&str) -> bool, edits: &mut Edits) {
    if source.text().contains("spawn") {
        ThreadChecker { source, is_followed_by_polling, edits }.visit_file(&source.tree);
    }
}

struct ThreadChecker<'c> {
    source: &'c SourceFile,
    is_followed_by_polling: &'c dyn Fn(&str) -> bool,
    edits: &'c mut Edits,
}

impl Visit<'_> for ThreadChecker<'_> {
    fn visit_item_fn(&mut self, item: &ItemFn) {
        if StepFunction::read(self.source, item).is_none() {
            return visit::visit_item_fn(self, item);
        }
        let words = tokens(&item.block);
        let mut spawns: Vec<usize> = Vec::new();
        for at in (1..words.len() - 2).filter(|at| is_spawn(&words[*at..])) {
            if spawns.last().is_none_or(|outer| closing(&words, outer + 1) < at) {
                spawns.push(at);
            }
        }
        if let Some(at) = spawns.iter().find(|at| is_panic_expected(&words[**at..])) {
            self.edits.leave_to_user(
                words[*at].range.start,
                "this step expects a panic on another thread or task. If test code raises it, it now fails the run.\n\
                 Wrap the code that panics in `cwt::allow_panic(|| …)`.",
            );
        } else if let Some(at) = spawns.last().filter(|at| may_lag(&words, **at))
            && !(self.is_followed_by_polling)(&item.sig.ident.to_string())
        {
            self.edits.leave_to_user(
                words[*at].range.start,
                "this step ends without waiting for its task, and cwt starts the next step at once.\n\
                 Give each step that checks the task's work `within = SECONDS`, unless it waits already.",
            );
        }
    }
}

/// `Command::spawn` has no argument.
fn is_spawn(words: &[Token]) -> bool {
    ["spawn", "spawn_blocking", "spawn_local"].contains(&&*words[0].text) && words[1].is("(") && !words[2].is(")")
}

/// Whether the spawn at this position starts a task that the next step may be ahead of.
fn may_lag(words: &[Token], at: usize) -> bool {
    let is_thread = (at > 2 && words[at - 3].is("thread")) || words[at - 1].is(".");
    // A socket that is bound already keeps its clients waiting until the task accepts them.
    let is_server = words[..at].iter().any(|word| word.text.starts_with("bind"));
    let waits = words[closing(words, at + 1)..].iter().any(|word| word.is("await") || word.is("sleep"));
    !is_thread && !is_server && !waits
}

/// `words` starts with the spawn.
fn is_panic_expected(words: &[Token]) -> bool {
    let (job, rest) = words.split_at(closing(words, 1));
    let has = |words: &[Token], names: &[&str]| words.iter().any(|word| names.contains(&&*word.text));
    let joins: Vec<_> = rest.windows(5).filter(|it| it[0].is("join") && it[2].is(")")).map(|it| &it[4..]).collect();
    let errors = ["err", "expect_err", "is_err", "unwrap_err"];
    let is_kept = joins.iter().any(|next| !has(next, &["expect", "unwrap"])) || has(rest, &errors);
    has(rest, &["into_panic", "is_panic"])
        || joins.iter().any(|next| has(next, &errors))
        || (has(job, &["panic"]) && is_kept)
}
