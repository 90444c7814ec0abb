//! Keeps the launches that the search found, so that another run, night or machine need not search again.
//!
//! A file is named by a hash of the function's own module and of the search's version and settings. It holds
//! recipes, which are small and depend on no device. One that cannot be read is searched for anew.

use std::fs;
use std::path::{Path, PathBuf};

use airdiff_case::{Launch, Sha256, Verdict, write_whole};
use airdiff_interp::Program;
use airdiff_search::Recipe;
use serde::{Deserialize, Serialize};

use crate::{Failure, REVISION, Subject};

/// The source of launches for functions that come without any.
#[derive(Clone, Debug, Default)]
pub struct LaunchCache {
    /// Where found launches are kept; with `None` they are not.
    pub folder: Option<PathBuf>,
    /// The most launches of one function.
    pub wanted: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Recipes(Vec<Recipe>),
    /// Another revision may do better, so a failure holds for this one alone.
    Nothing {
        revision: String,
        reason: String,
    },
}

impl LaunchCache {
    /// The launches of a function, best first.
    pub fn find(&self, subject: &Subject, seed: u64) -> Result<Vec<Launch>, Failure> {
        let file = self.file(subject, seed);
        if let Some(known) = file.as_deref().and_then(load) {
            return known;
        }
        match Failure::catch("the launch search", || self.search(subject, seed))?? {
            Searched::Found { recipes, launches } => {
                store(file.as_deref(), &Stored::Recipes(recipes));
                Ok(launches)
            }
            Searched::Nothing(reason) => {
                store(file.as_deref(), &Stored::Nothing { revision: REVISION.to_owned(), reason: reason.to_string() });
                Err(Failure::new(Verdict::Inconclusive, reason))
            }
        }
    }

    /// Fails if the interpreter, which the search runs, refuses the function.
    fn search(&self, subject: &Subject, seed: u64) -> Result<Searched, Failure> {
        let program = Program::new(&subject.module, &subject.entry);
        let program = program.map_err(|error| Failure::new(Verdict::Refused, airdiff_interp::Stop::from(error)))?;
        let mut settings = airdiff_search::Settings::default();
        settings.seed = seed;
        settings.launches = self.wanted;
        Ok(match airdiff_search::search(&subject.module, &subject.entry, &program, &settings) {
            Ok(found) => {
                let (recipes, launches) = found.into_iter().map(|found| (found.recipe, found.launch)).unzip();
                Searched::Found { recipes, launches }
            }
            Err(reason) => Searched::Nothing(reason),
        })
    }

    fn file(&self, subject: &Subject, seed: u64) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let mut hasher = Sha256::default();
        hasher.update(format!("{} {seed} {} {:?}\n", airdiff_search::VERSION, self.wanted, subject.name));
        hasher.update(subject.bytes().ok()?);
        Some(folder.join(format!("{:.32}.json", hasher.finish())))
    }
}

enum Searched {
    Found { recipes: Vec<Recipe>, launches: Vec<Launch> },
    Nothing(airdiff_search::NoLaunch),
}

fn store(file: Option<&Path>, stored: &Stored) {
    if let Some(file) = file
        && let Ok(json) = serde_json::to_vec(stored)
    {
        // A cache that cannot be written costs only time.
        let _ = write_whole(file, &json);
    }
}

/// What a stored search gave, unless it is missing, damaged or out of date.
fn load(file: &Path) -> Option<Result<Vec<Launch>, Failure>> {
    match serde_json::from_slice(&fs::read(file).ok()?).ok()? {
        Stored::Recipes(recipes) if recipes.is_empty() => None,
        Stored::Recipes(recipes) => recipes.iter().map(Recipe::launch).collect::<Option<_>>().map(Ok),
        Stored::Nothing { revision, reason } => {
            (revision == REVISION).then(|| Err(Failure::new(Verdict::Inconclusive, reason)))
        }
    }
}
