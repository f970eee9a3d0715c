//! A real Neovim with the manual's settings, driven by the commands and keys that a user would type.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::project::{Project, checkout};
use crate::target_folder;

const RUST: &str = r#"use cwt::given;

/// Fills the basket.
#[given("a 😀 basket of {int} pears")]
fn basket(_: u32) {}

cwt::main!();
"#;
const FEATURE: &str = "Feature: Fruit\n  Scenario: Pears\n    Given a 😀 basket of 3 pears\n    When I eat 2 of them\n";

struct Neovim {
    process: Child,
    socket: String,
}

impl Neovim {
    fn start(project: &Project) -> Self {
        let manual = std::fs::read_to_string(checkout().join("docs/editors.md")).unwrap();
        project.write("init.lua", manual.split("```lua\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap());
        let tools = Path::new(env!("CARGO_BIN_EXE_cargo-cwt")).parent().unwrap().to_owned();
        let path =
            std::env::join_paths([tools].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())));
        let socket = project.root().join("nvim.socket").display().to_string();
        let mut command = Command::new("nvim");
        command.args(["--headless", "-n", "--clean", "-u", "init.lua", "--listen", &socket, "features/a.feature"]);
        command
            .env("PATH", path.unwrap())
            .env("CARGO_TARGET_DIR", target_folder())
            .env("XDG_STATE_HOME", project.root());
        command.current_dir(project.root()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Self { process: command.spawn().expect("nvim must be on PATH"), socket }
    }

    fn remote(&self, flag: &str, argument: &str) -> String {
        let output =
            Command::new("nvim").args(["--headless", "--clean", "--server", &self.socket, flag, argument]).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    fn keys(&self, keys: &str) {
        self.remote("--remote-send", keys);
    }

    /// Waits until the value of a Vim expression has this text in it.
    #[track_caller]
    fn shows(&self, expression: &str, expected: &str) {
        // Only so that a fault ends as a failure and not as a hang.
        let deadline = Instant::now() + Duration::from_secs(if expected.contains("passed") { 900 } else { 60 });
        loop {
            let value = self.remote("--remote-expr", expression);
            if value.contains(expected) {
                return;
            }
            assert!(Instant::now() < deadline, "{expression} is {value:?}\n{}", self.remote("--remote-expr", MESSAGES));
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Drop for Neovim {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

const MESSAGES: &str = "execute('messages')";
const TEXT: &str = "join(getline(1, '$'), \"\\n\")";
const PROBLEMS: &str = "string(map(v:lua.vim.diagnostic.get(0), {_, it -> it.message}))";

#[test]
#[ignore = "needs nvim on PATH"]
fn a_user_mends_renames_and_runs_a_feature() {
    let project = Project::with("in-neovim", RUST);
    project.write("features/a.feature", FEATURE);
    let nvim = Neovim::start(&project);
    nvim.shows(PROBLEMS, "['undefined step: I eat 2 of them']");

    nvim.keys("4G$:lua vim.lsp.buf.code_action({ apply = true, context = { only = { 'quickfix' } } })<CR>");
    nvim.shows(PROBLEMS, "[]");

    nvim.keys("3G$K");
    nvim.shows("join(getbufline(winbufnr(winnr('$')), 1, '$'))", "Fills the basket.");
    nvim.keys("0w<C-]>");
    nvim.shows("expand('%:t') . ':' . line('.')", "bdd.rs:4");
    nvim.shows(TEXT, "#[cwt::when(\"I eat {int} of them\")]");

    nvim.keys(":buffer a.feature<CR>3G$:lua vim.lsp.buf.rename('a 😀 crate with {int} figs')<CR>");
    nvim.shows(TEXT, "Given a 😀 crate with 3 figs\n");
    nvim.shows("join(getbufline('bdd.rs', 1, '$'))", "#[given(\"a 😀 crate with {int} figs\")]");

    nvim.keys("Go<C-u>And I e<C-x><C-o>");
    nvim.shows("getline('.') . string(complete_info().items)", "I eat");
    nvim.keys("<C-e><Esc>:5,$delete<CR>:4delete<CR>:3left<CR>:lua vim.lsp.buf.format()<CR>");
    nvim.shows(TEXT, "Pears\n    Given");

    let run =
        "2G:lua vim.lsp.buf.code_action({ apply = true, filter = function(it) return it.title == 'Run' end })<CR>";
    nvim.shows("string(v:lua.vim.lsp.codelens.get())", "a.feature:2");
    nvim.keys(run);
    nvim.shows(MESSAGES, "a.feature first");
    nvim.keys(":wall<CR>");
    nvim.keys(run);
    nvim.shows(MESSAGES, "1 Scenario (1 passed");
}
