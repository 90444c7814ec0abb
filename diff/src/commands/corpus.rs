//! `airdiff corpus`.

use airdiff_corpora::{Cache, Corpus};

use crate::status::Status;

/// Fetch and locate the pinned libraries that Apple's compiler made
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  airdiff corpus fetch mlx torch
  airlift \"$(airdiff corpus path mlx)\" --list

They are kept in $AIRDIFF_CACHE, or else in airdiff under $XDG_CACHE_HOME or ~/.cache.")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Download corpora with pip or cargo, unless they are in the cache and undamaged
    Fetch {
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Print the path of a corpus's library, which is fetched first if need be
    Path { name: String },
    /// List the corpora
    List,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let cache = Cache::from_environment()?;
    match arguments.action {
        Action::Fetch { names } => fetch(&cache, &names)?,
        Action::Path { name } => fetch(&cache, &[name])?,
        Action::List => list(&cache),
    }
    Ok(Status::Clean)
}

fn list(cache: &Cache) {
    for corpus in Corpus::ALL {
        let state = match cache.get(corpus) {
            Some(_) => "fetched",
            None if cache.has_file(corpus) => "damaged",
            None => "",
        };
        say!("{:9} {state:8} {}: {}", corpus.name, corpus.package(), corpus.about);
    }
}

/// Prints the path of each corpus's library. Every name is checked before anything is downloaded.
fn fetch(cache: &Cache, names: &[String]) -> anyhow::Result<()> {
    let corpora = names.iter().map(|name| Corpus::named(name)).collect::<Result<Vec<_>, _>>()?;
    for corpus in corpora {
        let file = match cache.get(corpus) {
            Some(file) => file,
            None => {
                let why = if cache.has_file(corpus) { " again, since the cached copy is damaged" } else { "" };
                eprintln!("Downloading {}{why}", corpus.package());
                cache.fetch(corpus)?
            }
        };
        say!("{}", file.display());
    }
    Ok(())
}
