//! Replaces each run of cucumber-rs with one of cwt.

mod chain;
mod filters;
mod finding;
mod hooks;
mod options;
mod replacing;
mod run;
mod surroundings;

use syn::Item;

use self::finding::find;
use self::run::Run;
use super::source_file::SourceFile;
use super::survey::Survey;
use super::syntax::{items, range, tokens};
use crate::migrate::features::Features;
use crate::migrate::file::Edits;
use crate::migrate::packages::{Needs, Package};

/// What makes scenarios depend on running on one thread, as they all did under cucumber-rs.
const PROCESS_WIDE: [&str; 4] = ["set_var", "remove_var", "set_current_dir", "thread_local"];

/// Gives the edits for each file.
pub fn port(
    sources: &[SourceFile],
    packages: &[Package<'_>],
    survey: &Survey,
    features: &Features,
    needs: &mut [Needs],
) -> Vec<Edits> {
    let mut edits: Vec<_> = sources.iter().map(|_| Edits::default()).collect();
    let mut runs: Vec<_> = sources.iter().zip(&mut edits).map(|(source, edits)| find(source, survey, edits)).collect();
    turn_filters_into_settings(&mut runs, packages, features);
    let all: Vec<_> = runs.iter().flatten().collect();
    for ((source, runs), edits) in sources.iter().zip(&runs).zip(&mut edits) {
        let package = &packages[source.package];
        let needs = &mut needs[source.package];
        let neighbours = all.iter().copied().filter(|run| package.settings_reach(&packages[run.source.package]));
        let neighbours: Vec<_> = neighbours.collect();
        for run in runs {
            run.check_features(package, features, edits);
            run.check_runtime(edits);
            run.check_polling(edits);
            match run.replace(&all, package, survey, edits) {
                Ok(()) => run.carry_options(&neighbours, needs, edits),
                Err(reason) => edits.leave_to_user(
                    range(&run.expression).start,
                    format!("this run has not been ported, because {reason}\nThen start it with `cwt::main!(PATH)` or `cwt::Runner`."),
                ),
            }
        }
        let is_starter = |item: &&Item| {
            matches!(item, Item::Fn(it) if it.sig.ident == "main")
                || runs.iter().any(|run| std::ptr::eq(run.item, *item))
        };
        needs.tokio |= items(&source.tree).into_iter().map(|(_, item)| item).filter(is_starter).any(starts_tokio);
        if let Some(word) = tokens(&source.tree).iter().find(|word| PROCESS_WIDE.contains(&&*word.text))
            && needs.test_threads.replace(1) != Some(1)
        {
            let message = format!("cucumber-rs ran all scenarios on one thread, and `{}` may rely on that.", word.text);
            let advice = "`test-threads = 1` in .config/cwt.toml keeps it so. Try `isolate = true` in its place.";
            edits.remark(word.range.start, format!("{message}\n{advice}"));
        }
    }
    edits
}

/// A setting holds for every run that reads its file, so they must all have the same filter.
fn turn_filters_into_settings(runs: &mut [Vec<Run<'_>>], packages: &[Package<'_>], features: &Features) {
    let read = |run: &Run<'_>| filters::tag_expression(run.chain.filter.as_ref()?, features);
    let all: Vec<_> = runs.iter().flatten().map(|run| (&packages[run.source.package], read(run))).collect();
    for (run, (package, tags)) in runs.iter_mut().flatten().zip(&all) {
        if tags.is_some() && all.iter().all(|(other, theirs)| theirs == tags || !package.settings_reach(other)) {
            (run.chain.filter, run.tags) = (None, tags.clone());
        }
    }
}

fn starts_tokio(item: &Item) -> bool {
    const SIGNS: [&str; 6] = ["tokio", "actix_rt", "actix_web", "Runtime", "new_multi_thread", "new_current_thread"];
    tokens(item).iter().any(|word| SIGNS.contains(&&*word.text))
}
