//! Keeps the launches that the search found, so that another run, night or machine need not search again.
//!
//! A file is named by a hash of the function's own module and of the search's version and settings. It holds
//! recipes, which are small and depend on no device. One that cannot be read is searched for anew.

use std::fs;
use std::path::PathBuf;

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
        let stored = file.as_ref().and_then(|file| serde_json::from_slice(&fs::read(file).ok()?).ok());
        if let Some(known) = stored.and_then(replay) {
            return known;
        }
        let (stored, result) = match Failure::catch("the launch search", || self.search(subject, seed))?? {
            Ok((recipes, launches)) => (Stored::Recipes(recipes), Ok(launches)),
            Err(none) => {
                let stored = Stored::Nothing { revision: REVISION.to_owned(), reason: none.to_string() };
                (stored, Err(Failure::new(Verdict::Inconclusive, none)))
            }
        };
        if let Some((file, json)) = file.zip(serde_json::to_vec(&stored).ok()) {
            // A cache that cannot be written costs only time.
            let _ = write_whole(&file, &json);
        }
        result
    }

    fn search(&self, subject: &Subject, seed: u64) -> Result<Searched, Failure> {
        let program = Program::new(&subject.module, &subject.entry);
        let program = program.map_err(|it| Failure::new(Verdict::Refused, airdiff_interp::Stop::from(it)))?;
        let mut settings = airdiff_search::Settings::default();
        (settings.seed, settings.launches) = (seed, self.wanted);
        let found = airdiff_search::search(&subject.module, &subject.entry, &program, &settings);
        Ok(found.map(|found| found.into_iter().map(|it| (it.recipe, it.launch)).unzip()))
    }

    fn file(&self, subject: &Subject, seed: u64) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let mut hasher = Sha256::default();
        hasher.update(format!("{} {seed} {} {:?}\n", airdiff_search::VERSION, self.wanted, subject.name));
        hasher.update(subject.bytes().ok()?);
        Some(folder.join(format!("{:.32}.json", hasher.finish())))
    }
}

type Searched = Result<(Vec<Recipe>, Vec<Launch>), airdiff_search::NoLaunch>;

/// What a stored search gave, unless it is out of date.
fn replay(stored: Stored) -> Option<Result<Vec<Launch>, Failure>> {
    match stored {
        Stored::Recipes(recipes) if recipes.is_empty() => None,
        Stored::Recipes(recipes) => recipes.iter().map(Recipe::launch).collect::<Option<_>>().map(Ok),
        Stored::Nothing { revision, reason } => {
            (revision == REVISION).then(|| Err(Failure::new(Verdict::Inconclusive, reason)))
        }
    }
}
