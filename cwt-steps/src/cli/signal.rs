//! The signals that a step can send.

use std::str::FromStr;

cwt::parameter!(
    cwt_steps::cli::Signal,
    name = "cli signal",
    regex = "SIGHUP|SIGINT|SIGKILL|SIGQUIT|SIGTERM|SIGUSR1|SIGUSR2",
    description = "A signal, such as SIGINT"
);

/// A signal for a program in the background. Windows has only `SIGKILL`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the signal of its name")]
#[non_exhaustive]
pub enum Signal {
    Hup,
    Int,
    Kill,
    Quit,
    Term,
    Usr1,
    Usr2,
}

impl FromStr for Signal {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Ok(match name {
            "SIGHUP" => Self::Hup,
            "SIGINT" => Self::Int,
            "SIGKILL" => Self::Kill,
            "SIGQUIT" => Self::Quit,
            "SIGTERM" => Self::Term,
            "SIGUSR1" => Self::Usr1,
            "SIGUSR2" => Self::Usr2,
            _ => return Err("no step can send this signal"),
        })
    }
}
