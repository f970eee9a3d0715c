//! Judges a whole command: gathers what the targets leave, and makes one run of it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_project::options::{Format, Options, ReportKind, Task, wanted_durations, wanted_reports};
use cwt_project::start::{FOLDER_VARIABLE, Handover};
use cwt_project::workspace::Workspace;
use cwt_reports::print_problems;
use cwt_results::ledger::{Exit, Fault};
use cwt_results::update::{Place, Updates};

use crate::merge::{Merged, Stream, check_reports, journal, merge, publish, real, write_files};
use crate::update::Ballot;

/// A text that is in every program that can run features, and in no other.
pub const MARK: &str = FOLDER_VARIABLE;

/// How one target's program has ended.
pub struct Ended {
    /// What the user knows the target as.
    pub name: String,
    /// The folder that it was given.
    pub folder: PathBuf,
    /// How it has ended.
    pub status: std::process::ExitStatus,
}

/// One run of all the targets.
pub struct Run {
    options: Options,
    arguments: Vec<OsString>,
    /// The reports that the packages' settings and the variables name. `None` means that no package is known yet.
    reports_of_packages: Option<Vec<(ReportKind, PathBuf)>>,
    /// The real paths of the files that balance the members' shards. No report replaces one.
    durations: Vec<PathBuf>,
}

impl Run {
    /// Checks cwt's arguments. If they will not do, it says why on stderr and gives the exit status.
    pub fn new(arguments: Vec<OsString>) -> Result<Self, u8> {
        let options = Options::of_arguments(arguments.clone())
            .map_err(|problem| print_problems(&[problem], &Options::default()) as u8)?;
        let mut run = Self { options, arguments, reports_of_packages: None, durations: Vec::new() };
        run.spare_durations_of(&[Workspace::of_current_folder().root]);
        Ok(run)
    }

    /// A run that can only [give up](Self::give_up).
    pub fn of_bad_arguments(arguments: Vec<OsString>) -> Self {
        let mut options = Options::default();
        if cwt_project::options::asks_for_no_run(&arguments) {
            options.task = Task::Help;
        }
        Self { options, arguments, reports_of_packages: None, durations: Vec::new() }
    }

    /// The help for cwt's arguments, if they ask for it.
    pub fn help(&self) -> Option<String> {
        (self.options.task == Task::Help).then(cwt_project::options::help)
    }

    /// The variables that make a program leave its results in a folder, which must be there and be its own.
    pub fn variables(program: &Path, folder: &Path, is_only_target: bool) -> [(&'static str, OsString); 4] {
        let user_folder = Workspace::of_current_folder().root;
        Handover { folder: folder.into(), user_folder, is_only_target }.variables(program)
    }

    /// Whether it is a run, and not something in place of one, such as `--list`.
    pub fn runs_scenarios(&self) -> bool {
        self.options.task == Task::Run
    }

    /// Whether the arguments have `--update-baseline`.
    pub fn updates_baseline(&self) -> bool {
        self.options.updates_baseline
    }

    /// Whether the arguments have `--update`.
    pub fn updates(&self) -> bool {
        self.options.execution.update
    }

    /// Whether what the tool itself says on stderr should be in colour.
    pub fn colours_stderr(&self) -> bool {
        self.options.colors(std::io::IsTerminal::is_terminal(&std::io::stderr()))
    }

    /// Whether no more targets should start: this one has failed, and its flags or settings have `--fail-fast`.
    /// An update has to hear from every target, though.
    pub fn stops_after(&self, target: &Ended) -> bool {
        let headings = || journal::headings(&target.folder).unwrap_or_default();
        !target.status.success()
            && !self.updates()
            && (self.options.fail_fast || headings().iter().any(|heading| heading.fails_fast))
    }

    /// Learns which files balance the shards of the packages in these folders. Only a member's settings may say so.
    pub fn spare_durations_of(&mut self, packages: &[PathBuf]) {
        let user_folder = Workspace::of_current_folder().root;
        let files = packages.iter().filter_map(|it| wanted_durations(&self.arguments, &user_folder, &package_at(it)));
        self.durations.extend(files.map(|file| real(&file)));
    }

    /// Refuses a report that would replace one of those files.
    pub fn check_durations(&self) -> anyhow::Result<()> {
        match self.named_reports().iter().find(|report| self.runs_scenarios() && self.is_spared(report)) {
            None => Ok(()),
            Some((_, file)) => anyhow::bail!(
                "the report {} would replace the times that the other shards have yet to read; \
                 give `report` and `durations` different files",
                file.display()
            ),
        }
    }

    fn is_spared(&self, (_, file): &(ReportKind, PathBuf)) -> bool {
        self.durations.contains(&real(file))
    }

    /// Learns which reports the targets in these folders will ask for, since a target may die before it can say so.
    pub fn add_reports_of(&mut self, packages: &[PathBuf]) {
        self.spare_durations_of(packages);
        let user_folder = Workspace::of_current_folder().root;
        for package in packages {
            let reports = self.reports_of_packages.get_or_insert_default();
            for (kind, file) in wanted_reports(&self.arguments, &user_folder, &package_at(package)) {
                reports.push((kind, file.into()));
                if check_reports(reports).is_err() {
                    reports.pop();
                }
            }
        }
    }

    /// Replaces the reports that are known so far, so that an earlier command's cannot be taken for this one's.
    pub fn begin(&self) -> Result<(), u8> {
        let begin = || {
            let mut nothing = merge(&[])?;
            nothing.ledger.faults.push(Fault::Crash("`cargo cwt test` has not finished".to_owned()));
            write_files(&mut nothing, &self.given_reports()?, &self.options);
            Ok(nothing.ledger.problems.is_empty())
        };
        match begin() {
            Ok(true) => Ok(()),
            Ok(false) => Err(Exit::BadInput as u8),
            Err(problem) => Err(print_problems(&[problem], &self.options) as u8),
        }
    }

    /// Replaces the reports with ones that say why there are no results. If no package is known, the one around the
    /// current folder counts.
    pub fn give_up(&mut self, cause: &str) {
        let (true, Ok(mut nothing)) = (self.runs_scenarios(), merge(&[])) else { return };
        nothing.ledger.faults.push(Fault::Crash(cause.to_owned()));
        if self.reports_of_packages.is_none() {
            let here = Workspace::of_current_folder().root;
            let nearest = here.ancestors().find(|folder| folder.join("Cargo.toml").exists()).unwrap_or(&here);
            self.add_reports_of(&[nearest.to_owned()]);
        }
        let reports = self.reports_of_packages.iter().flatten().filter(|report| !self.is_spared(report));
        write_files(&mut nothing, &reports.cloned().collect::<Vec<_>>(), &self.options);
    }

    /// The reports that are known without any target's word.
    fn given_reports(&self) -> Result<Vec<(ReportKind, PathBuf)>, Diagnostic> {
        if !self.runs_scenarios() {
            return Ok(Vec::new());
        }
        let mut reports = self.named_reports();
        reports.retain(|report| !self.is_spared(report));
        check_reports(&reports).map(|()| reports)
    }

    fn named_reports(&self) -> Vec<(ReportKind, PathBuf)> {
        let mut reports: Vec<_> = self.options.reports.iter().map(|(kind, file)| (*kind, file.into())).collect();
        let more: Vec<_> = self.reports_of_packages.iter().flatten().filter(|it| !reports.contains(it)).collect();
        reports.extend(more.into_iter().cloned());
        reports
    }

    /// Writes the reports, prints the summary and gives the exit status. `not_started` names the targets that were left.
    /// `command` is what chooses the same targets again.
    pub fn conclude(
        &mut self,
        targets: &[Ended],
        not_started: &[String],
        is_interrupted: bool,
        command: &[String],
    ) -> u8 {
        let command = command.iter().map(|word| cwt_project::workspace::shell_word(word)).collect::<Vec<_>>().join(" ");
        let emptiness = if not_started.is_empty() { crate::selection::errors(targets) } else { Vec::new() };
        let of_selection = print_problems(&emptiness, &self.options);
        if self.options.task != Task::Run {
            let codes = targets.iter().map(|target| target.status.code().and_then(|code| code.try_into().ok()));
            let own = if is_interrupted { Exit::Interrupted } else { of_selection };
            return codes.map(|code| code.unwrap_or(Exit::Failure as u8)).fold(own as u8, u8::max);
        }
        let exit = self.gather(targets).map(|(mut merged, reports)| {
            let Updates { updated, left, .. } = update(targets, not_started);
            merged.ledger.updates.updated.extend(updated);
            merged.ledger.updates.left = left;
            merged.ledger.problems.extend(emptiness);
            merged.name_targets(targets.iter().map(|target| &target.name).chain(not_started));
            not_started.iter().for_each(|name| blame(&mut merged, name, "has not run"));
            if is_interrupted {
                merged.ledger.enter_signal();
            }
            publish(&mut merged, &reports, &self.options, &command)
        });
        exit.unwrap_or_else(|problem| {
            self.give_up(&problem.message);
            print_problems(&[problem], &self.options)
        }) as u8
    }

    /// Also gives the reports that the targets' flags, variables and settings have asked for.
    fn gather(&mut self, targets: &[Ended]) -> Result<(Merged, Vec<(ReportKind, PathBuf)>), Diagnostic> {
        let (mut streams, mut faults, mut reports) = (Vec::new(), Vec::new(), self.given_reports()?);
        let mut has_refusal = false;
        for Ended { name, folder, status } in targets {
            let journals = journal::read_all(folder).unwrap_or_else(|error| {
                faults.push((name, format!("has left results that cannot be read: {error}")));
                Vec::new()
            });
            let failures = journals.iter().filter_map(|(_, stream)| stream.ending.as_ref()).filter(|it| !it.is_success);
            let is_explained = status.success() || (failures.count() > 0 && matches!(status.code(), Some(1 | 2 | 130)));
            if journals.is_empty() {
                has_refusal |= status.code() == Some(Exit::BadInput as i32);
                faults.push((name, format!("has left no results ({status})")));
            } else if !is_explained {
                let has_crashed = !self.options.isolate && journals.iter().any(|(_, stream)| stream.ending.is_none());
                let help =
                    if has_crashed { "\nwith --isolate, a scenario that ends its process fails alone" } else { "" };
                faults.push((name, format!("has ended badly ({status}){help}")));
            }
            for (heading, stream) in journals {
                if heading.format != Format::Pretty {
                    self.options.format = heading.format;
                }
                for report in heading.reports {
                    if !reports.contains(&report) && !self.is_spared(&report) {
                        reports.push(report);
                    }
                }
                streams.push(stream);
            }
        }
        check_reports(&reports)?;
        let mut merged = merge(&streams.iter().collect::<Vec<_>>())?;
        faults.iter().for_each(|(name, fault)| blame(&mut merged, name, fault));
        merged.ledger.updates.updated = streams.iter().flat_map(updated).collect();
        merged.ledger.problems.extend(has_refusal.then(|| Diagnostic::error("a target has refused to run")));
        // A target that starts its program twice leaves two journals, and the merge takes the second for a retry.
        if merged.ledger.verdict() == Exit::Success {
            for Ended { name, status, .. } in targets.iter().filter(|target| !target.status.success()) {
                blame(&mut merged, name, &format!("has ended badly ({status})"));
            }
        }
        Ok((merged, reports))
    }
}

/// A target spells the paths of its settings from its real folder.
fn package_at(folder: &Path) -> Workspace {
    Workspace::at(cwt_project::workspace::real_path(folder).unwrap_or_else(|| folder.to_owned()))
}

/// Writes the new values that the targets agree on. A command's only target has written its own.
pub fn update(targets: &[Ended], not_started: &[String]) -> Updates {
    let mut ballot = Ballot::default();
    targets.iter().for_each(|target| ballot.add(&target.name, &target.folder, target.status.success()));
    not_started.iter().for_each(|target| ballot.add_silent(target));
    ballot.carry_out()
}

/// Enters what is wrong with a target, which is `PACKAGE::TARGET`.
fn blame(merged: &mut Merged, target: &str, fault: &str) {
    let (text, package) = (format!("{target} {fault}"), target.split("::").next().unwrap_or(target));
    merged.packages.enter(text.clone(), package);
    merged.ledger.faults.push(Fault::Crash(text));
}

/// What `--update` has changed, with paths from the workspace's root.
fn updated(stream: &Stream) -> impl Iterator<Item = Place> {
    let folder = stream.runs.iter().flat_map(|run| &run.plan.suites).next().map_or("", |suite| &suite.folder);
    let suite = cwt_plan::PlannedSuite { folder: folder.to_owned(), ..Default::default() };
    let places = stream.ending.iter().flat_map(|ending| &ending.updated);
    places.map(move |(path, line)| Place { path: suite.path_in_workspace(path).into(), line: *line })
}
