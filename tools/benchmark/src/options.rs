//! The command line.

use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use lexopt::prelude::*;

use crate::rows::{ROWS, Row};
use crate::side::Side;

const USAGE: &str = "\
Times cwt, cucumber-rs and rstest-bdd side by side and prints Markdown tables.
Exits with 1 if a build or a scenario fails.

Options:
  --only NAME[,NAME]  Measure these rows only
  --runs N            Take every median over N runs
  --side SIDE         Build and time only `cwt`, `cucumber-rs` or `rstest-bdd`
  --against DIR       Compare with the cwt in another checkout, in place of the peers
  --work DIR          Generate and build here [default: target/compare]

Rows:
";

pub struct Options {
    pub rows: Vec<&'static Row>,
    pub runs: Option<usize>,
    pub sides: Vec<Side>,
    /// The checkout of [`Side::OtherCwt`].
    pub against: Option<PathBuf>,
    pub work: PathBuf,
}

impl Options {
    /// Returns `None` when help was asked for.
    pub fn parse(repo: &Path) -> Result<Option<Self>> {
        let mut options = Self {
            rows: ROWS.iter().collect(),
            runs: None,
            sides: Side::USUAL.to_vec(),
            against: None,
            work: repo.join("target").join("compare"),
        };
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("only") => {
                    let names = parser.value()?.string()?;
                    options.rows = names.split(',').map(row_named).collect::<Result<_>>()?;
                }
                Long("runs") => options.runs = Some(parser.value()?.parse::<NonZeroUsize>()?.get()),
                Long("side") => options.sides = vec![side_named(&parser.value()?.string()?)?],
                Long("against") => {
                    options.sides = vec![Side::OtherCwt, Side::Cwt];
                    options.against = Some(path::absolute(parser.value()?)?);
                }
                Long("work") => options.work = path::absolute(parser.value()?)?,
                Short('h') | Long("help") => return Ok(None),
                _ => bail!(argument.unexpected()),
            }
        }
        Ok(Some(options))
    }
}

pub fn help() -> String {
    let mut help = USAGE.to_owned();
    for row in ROWS {
        help += &format!("  {:<18}  {}\n", row.name, row.title);
    }
    help
}

fn row_named(name: &str) -> Result<&'static Row> {
    ROWS.iter().find(|row| row.name == name).with_context(|| format!("no row is named `{name}`; --help lists them"))
}

fn side_named(name: &str) -> Result<Side> {
    Side::USUAL
        .into_iter()
        .find(|side| side.name() == name)
        .with_context(|| format!("--side takes `cwt`, `cucumber-rs` or `rstest-bdd`, not `{name}`"))
}
