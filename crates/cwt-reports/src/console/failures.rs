//! The list that a failed run ends with: each cause once, then its scenarios and the commands that run them again.

use std::fmt::Write;

use cwt_core::text::one_line;
use cwt_plan::Plan;

use super::backgrounds::Backgrounds;
use super::rerun::Rerun;
use crate::causes::{Causes, FailureCause, blamed};
use crate::describe::{Label, scenario_line};
use crate::event::Tried;
use crate::palette::Palette;
use crate::renderer::Renderer;

struct Listed {
    /// The step or hook that it has failed at.
    step: String,
    text: String,
}

pub struct Failures {
    causes: Causes<Listed>,
    rerun: Rerun,
    /// Whether each scenario has been shown as it ran. If not, the first of each cause is shown whole here.
    is_recap: bool,
    /// Whether `--failed` knows of this run.
    is_remembered: bool,
}

impl Failures {
    pub fn new(rerun: Rerun, is_recap: bool, is_remembered: bool) -> Self {
        Self { causes: Causes::default(), rerun, is_recap, is_remembered }
    }

    /// Says whether the list will show the scenario whole.
    pub fn add(
        &mut self,
        plan: &Plan,
        tried: Tried<'_>,
        renderer: Renderer<'_>,
        backgrounds: &mut Backgrounds,
    ) -> bool {
        let (Tried { test, case, attempts }, table) = (tried, plan.table(tried.test));
        let Some(last) = attempts.last() else { return false };
        let mut is_whole = false;
        self.causes.add(FailureCause::of(table, case, last), |first| {
            let label = last.culprit().map(|culprit| Label::of(table, Some(case), culprit.action));
            let step = label.map_or(String::new(), |label| format!("{}{}", label.keyword, one_line(label.text)));
            let mut text = String::new();
            match first {
                Some(_) => {}
                None if self.is_recap => blamed(last).for_each(|result| renderer.recap(&mut text, table, case, result)),
                None => {
                    renderer.scenario(&mut text, table, tried, &mut |step| backgrounds.is_repeat(plan, test, step));
                    // The blank line that ends a scenario would part it from its commands.
                    text.pop();
                    is_whole = true;
                }
            }
            let _ = write!(text, "  {}", scenario_line(plan, test));
            if first.is_some_and(|first| first.step != step) {
                let _ = write!(text, "  {}", renderer.palette.paint(Palette::PLACE, &format!("({step})")));
            }
            let _ = writeln!(text, "\n    {}", self.rerun.command(plan, test));
            Listed { step, text }
        });
        is_whole
    }

    pub fn write(&self, out: &mut String, palette: Palette) {
        if self.causes.count() == 0 {
            return;
        }
        let _ = writeln!(out, "{}\n", palette.paint(Palette::HEADING, "Failed scenarios:"));
        let groups = self.causes.groups();
        for group in &groups {
            out.extend(group.members.iter().map(|member| member.text.as_str()));
            if let more @ 1.. = group.count - group.members.len() {
                let _ = writeln!(out, "  and {more} more like these, {} in all", group.count);
            }
            out.push('\n');
        }
        if let others @ 1.. = self.causes.count() - groups.iter().map(|group| group.count).sum::<usize>() {
            let _ = writeln!(out, "And {others} more with other causes. `--report html:FILE` has them all.\n");
        }
        if self.is_remembered
            && self.causes.count() > 1
            && let Some(command) = self.rerun.all_failed()
        {
            let _ = writeln!(out, "To run all {} again:\n    {command}\n", self.causes.count());
        }
        if self.rerun.may_lack_features() {
            out.push_str("cwt cannot tell which cargo features this was built with. Add yours to a command above.\n\n");
        }
    }
}
