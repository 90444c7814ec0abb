//! `airdiff record`.

use std::path::PathBuf;
use std::time::Duration;

use airdiff::batch::{self, Goldens};
use airdiff::{Loader, read_case};
use airdiff_case::Verdict;
use airdiff_reports::text::plain;

use super::paths::find_cases;
use crate::options::{metal, seconds};
use crate::status::Status;

/// Run cases three times on this Mac's GPU, and store the bytes as goldens
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff record run/findings                     Store them in the cases themselves
  airdiff record corpora/cases/mlx --out goldens  Store them apart; then, on any machine:
  airdiff run corpora/cases/mlx --goldens goldens

With --out, a case that is undefined, or beyond this Mac or the runner, is listed and does not fail.
Exit status: 0 if every other case was recorded, 1 if not or if none was, 2 for bad input or no usable Apple GPU.")]
pub struct Arguments {
    /// A case.json, an input that cargo-fuzz saved, or a folder to search for them
    #[arg(required = true, value_name = "CASE")]
    cases: Vec<PathBuf>,
    /// Store the goldens here, and leave the cases as they are
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The time that Metal may take to compile and run one launch
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    deadline: Duration,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let paths = find_cases(&arguments.cases)?;
    let goldens = arguments.out.map(Goldens);
    if let Some(goldens) = &goldens {
        for path in &paths {
            goldens.claim(&read_case(path)?)?;
        }
    }
    let gpu = metal(arguments.deadline)?;
    let loader = Loader::default();
    let [mut recorded, mut left_out, mut failed] = [0; 3];
    for path in paths {
        match batch::record(&gpu, &loader, &path, goldens.as_ref())? {
            Ok(golden) => {
                say!("recorded {}", golden.display());
                recorded += 1;
            }
            Err(failure) if goldens.is_some() && (failure.inapplicable || failure.verdict == Verdict::Inconclusive) => {
                say!("left out {}: {}", path.display(), plain(&failure.reason));
                left_out += 1;
            }
            Err(failure) => {
                say!("{}: {}", path.display(), plain(&failure.to_string()));
                failed += 1;
            }
        }
    }
    say!("{recorded} recorded, {left_out} left out, {failed} failed");
    Ok(Status::findings_if(failed > 0 || recorded == 0))
}
