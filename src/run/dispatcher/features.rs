//! Dropping a feature's fixtures after its last scenario, in each host that has run one.

use cwt_plan::Plan;

use super::pool::{HostState, Work};
use super::{Dispatcher, MayStart};
use crate::run::protocol::HostId;

#[derive(Default)]
pub struct Features {
    /// By file. Empty if no fixture has a feature's scope.
    files: Vec<OpenFile>,
    /// The files that have ended while a host that has their fixtures was busy.
    due: Vec<(HostId, usize)>,
}

#[derive(Clone, Default)]
struct OpenFile {
    scenarios_left: usize,
    hosts: Vec<HostId>,
}

impl Features {
    pub fn of(plan: &Plan) -> Self {
        let mut files = vec![OpenFile::default(); plan.files.len()];
        plan.tests.iter().filter(|test| !test.is_ignored).for_each(|test| files[test.id.file].scenarios_left += 1);
        Self { files, due: Vec::new() }
    }

    /// Counts one more scenario of a file, whose fixtures are then built and dropped again.
    pub fn expect_scenario(&mut self, file: usize) {
        if let Some(file) = self.files.get_mut(file) {
            file.scenarios_left += 1;
        }
    }

    pub fn enter(&mut self, file: usize, host: HostId) {
        if let Some(file) = self.files.get_mut(file).filter(|file| !file.hosts.contains(&host)) {
            file.hosts.push(host);
        }
    }
}

impl Dispatcher {
    /// Frees what a scenario that has ended holds. The last of a file keeps its locks and its place
    /// among the running until its feature's fixtures are dropped, since they may use what it used.
    pub(super) fn release(&mut self, position: usize) {
        let test = &self.plan.tests[position];
        let file = test.id.file;
        let Some(open) = self.features.files.get_mut(file).filter(|_| !test.is_ignored) else {
            return self.schedule.release(position);
        };
        open.scenarios_left -= 1;
        if open.scenarios_left == 0 {
            self.features.due.extend(open.hosts.drain(..).map(|host| (host, file)));
        }
        let mut held = Some(position);
        self.close_features(file, &mut held);
        held.inspect(|position| self.schedule.release(*position));
    }

    /// Starts the drops whose hosts are free, before those take another scenario.
    pub(super) fn close_due_features(&mut self) {
        if !self.features.due.is_empty() {
            self.close_features(0, &mut None);
        }
    }

    /// The first drop for `ended_file` takes over what `held` holds.
    fn close_features(&mut self, ended_file: usize, held: &mut Option<usize>) {
        for (host, file) in std::mem::take(&mut self.features.due) {
            // Whatever is left is dropped when its host closes.
            if self.may_start == MayStart::Nothing || self.pool.hosts[host.0].state != HostState::Open {
                continue;
            }
            let Some(worker) = self
                .pool
                .take_idle_in(host)
                .or_else(|| (!self.settings.is_isolated).then(|| self.pool.add_worker(host)))
            else {
                self.features.due.push((host, file));
                continue;
            };
            let holds = held.take_if(|_| file == ended_file);
            if holds.is_none() {
                self.schedule.occupy();
            }
            self.assign(worker, Work::CloseFeature { file, holds });
        }
    }
}
