//! Two implementations of the same steps, and a runner with the suites that `PROBE_SUITES` lists.

use cwt::{Definitions, Runner, Suite};

/// A suite is `NAME,MODULE,PATH…`, and the name `*` stands for the runner itself. An empty module is left unsaid.
pub fn runner() -> Runner {
    let list = std::env::var("PROBE_SUITES").unwrap_or_default();
    list.split(';').fold(Runner::new(), |runner, declaration| {
        let mut parts = declaration.split(',');
        let name = parts.next().unwrap_or_default();
        let module = parts.next().filter(|module| !module.is_empty());
        let definitions = module.map(|module| Definitions::in_module(&format!("probe::{module}"))).into_iter();
        if name == "*" {
            parts.fold(definitions.fold(runner, Runner::definitions), Runner::features)
        } else {
            runner.suite(parts.fold(definitions.fold(Suite::new(name), Suite::definitions), Suite::features))
        }
    })
}

/// Both implementations use it, and each suite must get one of its own.
struct Server;

#[cwt::fixture(scope = run)]
fn server() -> Server {
    crate::journal::note("start");
    Server
}

impl Drop for Server {
    fn drop(&mut self) {
        crate::journal::note("stop");
    }
}

macro_rules! implementation {
    ($module:ident, $own_step:literal) => {
        mod $module {
            use crate::journal::note;

            const NAME: &str = stringify!($module);

            #[cwt::before_all]
            fn open() {
                note(&format!("open {NAME}"));
                assert!(!std::path::Path::new(&format!("{NAME}.broken")).exists(), "it cannot open");
            }

            #[cwt::after_all]
            fn close() {
                note(&format!("close {NAME}"));
            }

            #[cwt::step("note {word}")]
            fn note_word(word: &str) {
                note(&format!("{NAME} {word}"));
            }

            #[cwt::step("use the server")]
            fn use_server(_: &super::Server) {}

            #[cwt::step("fail in {word}")]
            fn fail_in(name: &str) {
                assert_ne!(name, NAME);
            }

            #[cwt::step("panic on another thread")]
            fn panic_elsewhere() {
                for text in ["one", "two"] {
                    drop(std::thread::spawn(move || panic!("stray {text} of {NAME}")).join());
                }
            }

            #[cwt::step("the answer is")]
            fn answer_is(expected: &cwt::DocString) {
                expected.assert_text(&std::fs::read_to_string(format!("{NAME}.answer")).unwrap());
            }

            #[cwt::step($own_step)]
            fn own_step() {}
        }
    };
}

implementation!(direct, "a call");
implementation!(web, "a request");
