//! What loading does differently under `cargo cwt watch`.

use std::collections::BTreeSet;

use cwt_project::options::Options;

use super::Loaded;
use super::discover::Found;
use crate::watched::Watched;

/// Also drops the files that the request leaves out, so that a saved feature costs the same in a suite of any size.
pub fn read_request(found: &mut Found, options: &Options) -> Option<Watched> {
    let watched = Watched::of(options).map_err(|problem| found.problems.push(problem)).ok()??;
    // Which shard a scenario is in depends on all the files before its own.
    if options.shard.is_none() {
        let unwanted: BTreeSet<_> =
            (0..found.files.len()).filter(|at| !watched.wants(&found.files[*at].real)).collect();
        found.remove_files(&unwanted);
    }
    Some(watched)
}

impl Loaded {
    pub(super) fn order_for_watch(&mut self) {
        let Some(watched) = &self.watched else { return };
        // A list that cannot be read only costs the order.
        let mut list = self.failed_list.as_ref().and_then(|list| list.read().ok()).unwrap_or_default();
        let failed: Vec<_> = self.plan.files.iter().map(|file| list.take_entries(file)).collect();
        watched.order(&mut self.plan, &failed, &self.workspace);
    }
}
