//! Replaces each run of cucumber-rs with one of cwt.

mod callers;
mod chain;
mod closures;
mod command_line;
mod filters;
mod finding;
mod glob;
mod locals;
mod made_steps;
mod options;
mod outcome;
mod own_flags;
mod replacing;
mod run;
mod surroundings;
mod writers;

use self::callers::{Callers, starts_tokio};
use self::finding::find;
use self::replacing::Context;
use self::run::Run;
use super::source_file::SourceFile;
use super::survey::Survey;
use super::syntax::tokens;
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
) -> anyhow::Result<Vec<Edits>> {
    let mut edits: Vec<_> = sources.iter().map(|_| Edits::default()).collect();
    let mut runs = Vec::new();
    for (source, edits) in sources.iter().zip(&mut edits) {
        let needs = &mut needs[source.package];
        needs.tokio |= starts_tokio(source);
        keep_on_one_thread(source, needs, edits);
        runs.push(find(source, survey, needs, edits));
    }
    turn_filters_into_settings(&mut runs, packages, features);
    let all: Vec<_> = runs.iter().flatten().collect();
    for (runs, edits) in runs.iter().zip(&mut edits) {
        for run in runs {
            let package = &packages[run.source.package];
            let needs = &mut needs[run.source.package];
            let callers = Callers::of(run, package, sources)?;
            needs.tokio |= callers.start_tokio;
            run.check_features(&callers.folders, features, edits);
            needs.run_paths.extend(run.real_paths(&callers.folders));
            run.check_runtime(edits);
            run.check_polling(edits);
            let neighbours = all.iter().copied().filter(|run| package.settings_reach(&packages[run.source.package]));
            let neighbours: Vec<_> = neighbours.collect();
            let context = Context { package, survey, features, callers: &callers, all: &all, neighbours: &neighbours };
            match run.replace(&context, needs) {
                Ok(own) => edits.append(own),
                Err(reason) => edits.leave_to_user(
                    run.start(),
                    format!("this run has not been ported, because {reason}\nThen start it with `cwt::main!(PATH)` or `cwt::Runner`."),
                ),
            }
        }
    }
    Ok(edits)
}

fn keep_on_one_thread(source: &SourceFile, needs: &mut Needs, edits: &mut Edits) {
    if !needs.is_single_threaded
        && PROCESS_WIDE.iter().any(|word| source.text().contains(word))
        && let Some(word) = tokens(&source.tree).iter().find(|word| PROCESS_WIDE.contains(&&*word.text))
    {
        needs.is_single_threaded = true;
        needs.test_threads = Some(1);
        let message = format!("cucumber-rs ran all scenarios on one thread, and `{}` may rely on that.", word.text);
        let advice = "`test-threads = 1` in .config/cwt.toml keeps it so. Try `isolate = true` in its place.";
        edits.remark(word.range.start, format!("{message}\n{advice}"));
    }
}

/// A setting holds for every run that reads its file, so they must all have the same filter.
fn turn_filters_into_settings(runs: &mut [Vec<Run<'_>>], packages: &[Package<'_>], features: &Features) {
    let read = |run: &Run<'_>| {
        filters::tag_expression(run.chain.filter.as_ref().filter(|_| run.can_use_settings())?, features)
    };
    let all: Vec<_> = runs.iter().flatten().map(|run| (&packages[run.source.package], read(run))).collect();
    for (run, (package, tags)) in runs.iter_mut().flatten().zip(&all) {
        if tags.is_some() && all.iter().all(|(other, theirs)| theirs == tags || !package.settings_reach(other)) {
            (run.chain.filter, run.tags) = (None, tags.clone());
        }
    }
}
