//! `airdiff record`.

use std::path::PathBuf;
use std::time::Duration;

use airdiff::batch::{self, Goldens};
use airdiff::{Loader, read_case};

use super::paths::find_cases;
use crate::options::seconds;
use crate::status::Status;

/// Run cases three times on this Mac's GPU, and store the bytes as goldens
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff record run/findings                     Store them in the cases themselves
  airdiff record corpora/cases/mlx --out goldens  Store them apart; then, on any machine:
  airdiff run corpora/cases/mlx --goldens goldens

Exit status: 0 if every case was recorded, 1 if not, 2 for bad input or no Apple GPU.")]
pub struct Arguments {
    /// A case.json, an input that cargo-fuzz saved, or a folder to search for them
    #[arg(required = true, value_name = "CASE")]
    cases: Vec<PathBuf>,
    /// Store the goldens here, and leave the cases as they are
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The time that the GPU may take to run one launch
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
    let gpu = airdiff_metal::open(arguments.deadline)?;
    let loader = Loader::default();
    let mut missed = false;
    for path in paths {
        match batch::record(&*gpu, &loader, &path, goldens.as_ref())? {
            Ok(golden) => say!("recorded {}", golden.display()),
            Err(failure) => {
                say!("{}: {failure}", path.display());
                missed = true;
            }
        }
    }
    Ok(Status::findings_if(missed))
}
