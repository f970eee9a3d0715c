//! Ports the code that reads a run's result, which was cucumber-rs's writer and is now a `cwt::Outcome`.

use super::locals::Locals;
use super::run::{Position, Run};
use crate::migrate::file::Edits;

/// What stands for each of the writer's counts. `{}` is the outcome. A scenario has at most one step that failed.
const COUNTS: [(&str, &str); 4] = [
    ("failed_steps", "{}.scenarios(cwt::Status::Failed)"),
    ("hook_errors", "0_usize"),
    ("parsing_errors", "usize::from({}.code() == 2)"),
    ("skipped_steps", "{}.scenarios(cwt::Status::Undefined)"),
];

impl Run<'_> {
    /// What stands before and after `Runner….run()`, so that the whole means what the run's expression did.
    pub(super) fn wrapping(&self, edits: &mut Edits) -> (&'static str, &'static str) {
        const CHECKED: (&str, &str) = ("assert!(", ".is_success())");
        match &self.position {
            Position::Future if self.chain.exits => ("async { assert!(", ".is_success()) }"),
            Position::Future => ("async { ", " }"),
            _ if self.chain.exits => CHECKED,
            Position::Statement if self.may_exit() => {
                let message = "a failed run now panics here, before any clean-up below, so that `exit` cannot hide it.";
                edits.remark(self.start(), message);
                CHECKED
            }
            // A failed outcome panics when it is dropped, which is after any clean-up that follows.
            Position::Statement => ("let _outcome = ", ""),
            Position::Verdict => ("!", ".is_success()"),
            Position::Value(_) => ("", ""),
        }
    }

    /// `process::exit` drops nothing, so an unread failure would be lost. A function of the file may call it.
    fn may_exit(&self) -> bool {
        let text = self.source.text();
        text.match_indices("exit(").any(|(at, _)| !text[..at].ends_with('_'))
    }

    pub(super) fn port_outcome(&self, locals: &Locals, edits: &mut Edits) {
        let Position::Value(Some(name)) = &self.position else { return };
        let Some(variable) = locals.variables.iter().rfind(|it| it.name == *name && it.range.contains(&self.start()))
        else {
            return;
        };
        let uses = locals.uses(variable).into_iter().filter_map(|at| locals.words.get(at..at + 5));
        let calls: Vec<_> = uses.filter(|words| words[1].is(".")).collect();
        // The counts do not add up to the verdict, so they are ported only where they do not decide it.
        let reads_verdict = calls.iter().any(|words| words[2].is("execution_has_failed"));
        if self.may_exit() && !self.chain.exits && !reads_verdict {
            edits.leave_to_user(self.start(), format!("`exit` would hide a failed run.\nEnd with `{name}.exit()`."));
        }
        for words in calls {
            let whole = words[0].range.start..words[4].range.end;
            if words[2].is("execution_has_failed") {
                match self.source.text()[..whole.start].ends_with('!') {
                    true => edits.replace(whole.start - 1..whole.end, format!("{name}.is_success()")),
                    false => edits.replace(whole, format!("!{name}.is_success()")),
                }
            } else if let Some((_, new)) = COUNTS.iter().find(|it| reads_verdict && words[2].is(it.0)) {
                if words[2].is("hook_errors") {
                    edits.remark(whole.start, "a scenario whose hook has failed now counts among the failed ones.");
                }
                edits.replace(whole, new.replace("{}", name));
            } else {
                let advice = "Use `is_success()`, `scenarios(status)` or `exit()`.";
                edits.leave_to_user(whole.start, format!("`{name}` is now a `cwt::Outcome`.\n{advice}"));
            }
        }
    }
}
