//! Each test is a small project in one text. A line `//- PATH` starts a file, and `$0` marks the cursor.

mod completion;
mod definitions;
mod diagnostics;
mod fixes;
mod navigation;
mod rename;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Analysis;
use crate::file::{Edit, File, Site, edited};
use crate::project::{Crate, Dependency, Files, FoundFeature, Project, Target};

const CURSOR: &str = "$0";

#[derive(Default)]
struct Texts(BTreeMap<PathBuf, Arc<File>>);

impl Files for Texts {
    fn read(&mut self, path: &Path) -> Option<Arc<File>> {
        self.0.get(path).cloned()
    }

    fn features(&mut self, _: &Path, paths: &[String]) -> Arc<[FoundFeature]> {
        let is_wanted = |path: &str| {
            path.ends_with(".feature") && (paths.is_empty() || paths.iter().any(|start| path.starts_with(start)))
        };
        let all = self.0.keys().map(|path| FoundFeature {
            path: path.clone(),
            shown: path.display().to_string(),
            is_excluded: false,
        });
        all.filter(|found| is_wanted(&found.shown)).collect()
    }
}

/// Its target is `main.rs`, which may use the library `steps` in `steps/lib.rs`.
struct Fixture {
    analysis: Analysis,
    project: Project,
    texts: Texts,
    path: PathBuf,
    offset: usize,
}

impl Fixture {
    fn new(text: &str) -> Self {
        let described = |name: &str, root: &str| Crate {
            name: name.into(),
            root: root.into(),
            cfg: vec!["test".parse().unwrap()],
            dependencies: vec![
                ("cwt".into(), Dependency::Cwt),
                ("cucumber".into(), Dependency::Other),
                ("steps".into(), Dependency::Library("steps/lib.rs".into())),
            ],
        };
        let (package, kind, name) = ("shop".into(), "test".into(), "bdd".into());
        let target = Target { package, kind, name, source: described("bdd", "main.rs"), ..Target::default() };
        let project = Project { targets: vec![target], libraries: vec![described("steps", "steps/lib.rs")] };
        let mut fixture =
            Self { analysis: Analysis::default(), project, texts: Texts::default(), path: PathBuf::new(), offset: 0 };
        for (path, text) in text.split("//- ").skip(1).filter_map(|file| file.split_once('\n')) {
            if let Some(offset) = text.find(CURSOR) {
                (fixture.path, fixture.offset) = (path.into(), offset);
            }
            fixture.write(path, text.replace(CURSOR, ""));
        }
        fixture
    }

    /// A target with these definitions, and a feature with one scenario whose steps start on line 3.
    fn with(rust: &str, steps: &str) -> Self {
        Self::new(&format!("//- main.rs\ncwt::main!();\n{rust}\n//- a.feature\nFeature: A\nScenario: B\n{steps}\n"))
    }

    fn write(&mut self, path: impl AsRef<Path>, text: String) {
        self.texts.0.insert(path.as_ref().into(), Arc::new(File { path: path.as_ref().into(), text }));
        self.update();
    }

    fn update(&mut self) {
        let open: Vec<_> = self.texts.0.keys().cloned().collect();
        self.analysis.update(&self.project, &mut self.texts, &open);
    }

    fn apply(&mut self, edits: &[Edit]) {
        for (path, file) in self.texts.0.clone() {
            self.write(path, edited(&file, edits));
        }
    }

    fn text(&self, path: &str) -> &str {
        &self.texts.0[Path::new(path)].text
    }

    /// Each problem of a file, as its code and the text that it marks.
    fn problems(&self, path: &str) -> Vec<String> {
        self.analysis.problems(path.as_ref()).iter().map(|it| format!("{}: {}", it.code, it.site.text())).collect()
    }

    fn assert_clean(&self) {
        assert_eq!(self.problems("a.feature"), [""; 0]);
    }
}

fn shown(sites: &[Site]) -> Vec<String> {
    sites.iter().map(|site| format!("{}: {}", site.file.path.display(), site.text())).collect()
}
