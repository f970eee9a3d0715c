//! `--shard I/N --durations FILE`

use std::fs::File;
use std::io::BufReader;

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::{FeatureFile, Identity, Plan, Policy};
use cwt_project::options::Options;
use cwt_project::workspace::{Workspace, program_name};
use cwt_results::ledger::LONG_TRY;

use super::balance::balance;
use super::report::{self, Times};
use super::{ByKey, Micros, micros, times_by_file, times_of_tests};

/// The times of an earlier run, as one runner sees them.
pub struct ShardTimes {
    times: Times,
    runner: Identity,
}

impl ShardTimes {
    /// `None` unless both flags are given. A team's settings may name a file that only CI has.
    pub fn read(options: &Options, workspace: &Workspace, runner: &str) -> Result<Option<Self>, Diagnostic> {
        let path = options.shard.and_then(|_| options.durations_file(options.start.user_folder(workspace), workspace));
        let Some(path) = path else { return Ok(None) };
        let file = File::open(&path).map_err(|error| format!("cannot be read: {error}"));
        let times = file.and_then(|file| report::read(&mut BufReader::new(file))).map_err(|reason| {
            Diagnostic::error(format!("{}, which {} names, {reason}", path.display(), options.origin("durations")))
                .help(
                    "give every shard the same file, which `--report message:FILE` has written for a whole run\n\
                 until there is one, pass --no-durations to every shard, which deals the scenarios by count",
                )
        })?;
        let (package, _) = workspace.package_and_folder();
        let runner = Identity { package, target: program_name(), runner: runner.to_owned(), ..Identity::default() };
        Ok(Some(Self { times, runner }))
    }

    /// The shard, from 1, of each scenario, which is given by its file and entry. `None` if none of them has a time.
    ///
    /// The report's other runners and targets are dealt along with these, as they will deal themselves. Otherwise each
    /// would put its longest scenario in the first shard.
    pub fn deal(&self, files: &[FeatureFile], scenarios: &[(usize, usize)], count: usize) -> Option<Vec<usize>> {
        let by_file = times_by_file(self.times.get(&self.runner)?, files);
        let (mut known, mut unknown, mut ignored) = (Vec::new(), Vec::new(), Vec::new());
        let no_flags = Options::default();
        for (place, &(file, entry)) in scenarios.iter().enumerate() {
            match by_file[file].get(&entry) {
                Some(time) => known.push((place, *time)),
                None if Policy::of(&files[file].entries[entry].header.tags, &no_flags).has_ignore_tag => {
                    ignored.push(place);
                }
                None => unknown.push(place),
            }
        }
        known.first()?;
        let mut times = self.times_of(|runner| *runner < self.runner);
        let first_own = times.len();
        times.extend(known.iter().map(|(_, time)| time));
        times.extend(self.times_of(|runner| *runner > self.runner));
        let dealt = balance(&times, unknown.len(), count);
        let mut shards = vec![0; scenarios.len()];
        known.iter().zip(&dealt[first_own..]).for_each(|((place, _), shard)| shards[*place] = shard + 1);
        unknown.iter().zip(&dealt[times.len()..]).for_each(|(place, shard)| shards[*place] = shard + 1);
        // They take no time in most runs, and a run with --ignored has only them.
        ignored.iter().zip((1..=count).cycle()).for_each(|(place, shard)| shards[*place] = shard);
        Some(shards)
    }

    /// The time of each of the plan's tests, or zero if it is quick or unknown. `None` if the runner is unknown.
    pub fn recall(&self, plan: &Plan) -> Option<Vec<Micros>> {
        let mut times = times_of_tests(self.times.get(&self.runner)?, plan)?;
        times.iter_mut().filter(|time| **time < micros(LONG_TRY)).for_each(|time| *time = 0);
        Some(times)
    }

    fn times_of(&self, is_wanted: impl Fn(&Identity) -> bool) -> Vec<Micros> {
        let files = self.times.iter().filter(|(runner, _)| is_wanted(runner)).flat_map(|(_, files)| files.values());
        files.flat_map(|ByKey(times)| times).map(|(_, time)| *time).collect()
    }
}
