//! Does the agenda's jobs, one after another, until the user quits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use cwt_results::ledger::Exit;
use cwt_results::saved::watch::{Answer, Request};

use super::agenda::Job;
use super::board::Results;
use super::supervisor::Supervisor;
use crate::judge::{self, Ended, Run};
use crate::targets::{self, CargoFlags, Group, Signals, Target, Workspace};

/// A target's exit status when the reader of the output has gone, as `head` does.
const PIPE_CLOSED: u8 = 141;

pub struct Session {
    flags: CargoFlags,
    arguments: Vec<OsString>,
    supervisor: Supervisor,
    targets: Vec<Target>,
    /// Whether the last run of everything has failed for a reason that is not on the board, such as an empty selection.
    has_run_failed: bool,
}

impl Session {
    pub fn new(flags: CargoFlags, arguments: Vec<OsString>, supervisor: Supervisor) -> Self {
        Self { flags, arguments, supervisor, targets: Vec::new(), has_run_failed: false }
    }

    /// Gives the exit status.
    pub fn watch(mut self, workspace: &Workspace) -> anyhow::Result<u8> {
        self.watch_packages(workspace)?;
        let mut has_said_so = false;
        loop {
            if let Some(status) = self.supervisor.exit {
                return Ok(status);
            }
            let Some(mut job) = self.supervisor.agenda.take() else {
                if !std::mem::replace(&mut has_said_so, true) {
                    self.supervisor.view.waiting();
                }
                self.supervisor.idle()?;
                continue;
            };
            has_said_so = false;
            // After a run that has failed as a whole, there are no results for a partial run to add to.
            if let Job::Changed(saved) = &job
                && (self.has_run_failed || self.supervisor.board.values().any(|it| it.may_be_mended_by(saved)))
            {
                self.supervisor.agenda.ask_for_all();
                job = self.supervisor.agenda.take().unwrap_or(job);
            }
            self.supervisor.view.heading(&job);
            let is_done = if job == Job::Build { self.build()? } else { self.run(&job)? };
            if !is_done {
                self.supervisor.agenda.put_back(job);
            } else if job == Job::Update {
                self.supervisor.catch_up()?;
            }
        }
    }

    fn watch_packages(&mut self, workspace: &Workspace) -> anyhow::Result<()> {
        let metadata = &workspace.metadata;
        let saves = &mut self.supervisor.inputs.saves;
        let members = metadata.packages.iter().filter_map(|package| package.manifest_path.parent());
        let dependencies = metadata.packages.iter().flat_map(|package| &package.dependencies);
        let mut roots = [&*metadata.workspace_root]
            .into_iter()
            .chain(members)
            .chain(dependencies.filter_map(|it| it.path.as_deref()));
        roots.try_for_each(|root| saves.add_root(root.as_std_path()))?;
        // Projects often ignore it.
        let lock_file = metadata.workspace_root.canonicalize().context("cannot find the workspace")?.join("Cargo.lock");
        saves.add_file(&lock_file)
    }

    /// Tells whether it has come to its end, with or without errors.
    fn build(&mut self) -> anyhow::Result<bool> {
        let flags = &self.flags;
        // They are watched before the build reads them. If cargo cannot name them, the build says why.
        let (folders, is_cancelled) =
            self.supervisor.supervise(&Job::Build, None, |_| targets::local_dependencies(flags))?;
        if is_cancelled {
            return Ok(false);
        }
        folders.iter().flatten().try_for_each(|folder| self.supervisor.inputs.saves.add_root(folder))?;
        let build = |signals: &Signals| {
            let workspace = Workspace::read(flags)?;
            let built = targets::build(&workspace.candidates(flags)?, flags, signals, Group::Own);
            anyhow::Ok((workspace, built))
        };
        let (built, is_cancelled) = self.supervisor.supervise(&Job::Build, None, build)?;
        if is_cancelled {
            return Ok(false);
        }
        if let Ok((workspace, _)) = &built {
            self.watch_packages(workspace)?;
        }
        let built = built.and_then(|(_, targets)| targets);
        let built = built.inspect_err(|error| self.supervisor.view.error(&format!("error: {error:#}")));
        self.targets = built.ok().flatten().unwrap_or_default();
        let Supervisor { agenda, board, view, .. } = &mut self.supervisor;
        agenda.enter_build(!self.targets.is_empty());
        if self.targets.is_empty() {
            view.error("Nothing runs until the build is mended.");
        } else {
            board.retain(|name, _| self.targets.iter().any(|target| target.name == *name));
            self.targets.iter().for_each(|target| _ = board.entry(target.name.clone()).or_default());
        }
        Ok(true)
    }

    /// What the job asks of each target that it has something for, in the order to run them in.
    fn requests(&self, job: &Job) -> Vec<(usize, Request)> {
        let Supervisor { agenda, board, .. } = &self.supervisor;
        let request = |(number, target): (usize, &Target)| {
            Some((number, board[&target.name].request(job, board, agenda.is_full_run_due())?))
        };
        let mut requests: Vec<_> = self.targets.iter().enumerate().filter_map(request).collect();
        if let Job::All(edited) = job {
            requests.sort_by_cached_key(|(number, _)| board[&self.targets[*number].name].rank(edited));
        }
        requests
    }

    /// Tells whether it has come to its end.
    fn run(&mut self, job: &Job) -> anyhow::Result<bool> {
        let mut run = Run::new(self.arguments.clone()).map_err(|_| anyhow!("the arguments will no longer do"))?;
        let folders = tempfile::Builder::new().prefix("cwt-").tempdir().context("cannot make a temporary folder")?;
        let mut ended = Vec::new();
        let mut not_started = Vec::new();
        let mut ran = 0;
        let is_whole = matches!(job, Job::All(_));
        self.supervisor.board.values_mut().filter(|_| is_whole).for_each(Results::forget_passes);
        for (number, request) in self.requests(job) {
            if is_whole && ended.last().is_some_and(|last| run.stops_after(last)) {
                not_started.push(self.targets[number].name.clone());
                continue;
            }
            let folder = folders.path().join(number.to_string());
            let Some((target, its_count)) = self.run_target(job, number, &request, &folder)? else { return Ok(false) };
            ended.push(target);
            ran += its_count;
        }
        let Supervisor { agenda, board, view, .. } = &mut self.supervisor;
        if *job == Job::Update {
            view.updates(&judge::update(&ended, &not_started));
        }
        if is_whole {
            // Only here are reports written, so they always show a whole run.
            run.add_reports_of(&self.targets.iter().map(|target| target.package().into()).collect::<Vec<PathBuf>>());
            let status = run.conclude(&ended, &not_started, false, &self.flags.test_command());
            // A failed scenario explains no error in the input.
            let is_explained = board.values().any(Results::has_error)
                || (status == Exit::Failure as u8 && board.values().any(Results::has_failure));
            self.has_run_failed = status != 0 && !is_explained;
        } else if matches!(job, Job::Changed(_)) && board.values().all(Results::is_blank) {
            // The save has left nothing selected. Only a run of everything can tell whether that is allowed.
            agenda.ask_for_all();
            return Ok(true);
        } else {
            view.partial(job, ran, board);
        }
        view.summary(board, self.has_run_failed);
        Ok(true)
    }

    /// Gives how the target has ended and how many scenarios it has run. `None` means that it has been cancelled.
    fn run_target(
        &mut self,
        job: &Job,
        number: usize,
        request: &Request,
        folder: &Path,
    ) -> anyhow::Result<Option<(Ended, usize)>> {
        let target = &self.targets[number];
        (std::fs::create_dir(folder).and_then(|()| request.leave_in(folder)))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        let update = (*job == Job::Update).then(|| "--update".into());
        let arguments: Vec<_> = update.into_iter().chain(self.arguments.iter().cloned()).collect();
        if self.targets.len() > 1 {
            self.supervisor.view.note(&format!("{:>12} {}", "Running", target.name));
        }
        let work = |signals: &Signals| targets::run(target, &arguments, folder.to_owned(), signals, Group::Own);
        let (ended, is_cancelled) = self.supervisor.supervise(job, Some(folder), work)?;
        let Supervisor { inputs, agenda, board, view, exit } = &mut self.supervisor;
        let ended = match ended {
            Ok(ended) => ended,
            // After `cargo clean` the program is not there.
            Err(error) => {
                view.error(&format!("error: {error:#}"));
                agenda.enter_build(false);
                return Ok(None);
            }
        };
        if ended.status.code() == Some(PIPE_CLOSED.into()) {
            *exit = Some(PIPE_CLOSED);
        }
        let answers = Answer::all_in(folder).unwrap_or_else(|error| {
            view.error(&format!("error: cannot read the results of {}: {error}", target.name));
            Vec::new()
        });
        answers.iter().flat_map(|answer| &answer.features).try_for_each(|it| inputs.saves.add_file(&it.path))?;
        let results = board.entry(target.name.clone()).or_default();
        if is_cancelled {
            results.enter_cancelled(request, answers);
            return Ok(None);
        }
        let ran = results.enter(request, answers, ended.status.success());
        Ok(Some((ended, ran)))
    }
}
