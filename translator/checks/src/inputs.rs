//! What a check works on: the libraries that it is given, a seeded sample of their functions, and profiles.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use airlift::abi::Profile;
use airlift_air::{Library, LibraryFunction};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::error::{Error, Result};

pub struct Input {
    pub path: PathBuf,
    pub library: Library<File>,
}

pub fn open(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let open = |path: &PathBuf| {
        let file = File::open(path).map_err(|source| Error::Io { path: path.clone(), source })?;
        let library = Library::open(file).map_err(|source| Error::Library { path: path.clone(), source })?;
        Ok(Input { path: path.clone(), library })
    };
    let inputs: Vec<Input> = paths.iter().map(open).collect::<Result<_>>()?;
    if inputs.iter().all(|input| input.library.functions().is_empty()) {
        return Err(Error::NoFunctions);
    }
    Ok(inputs)
}

/// A built-in profile.
pub fn profile(name: &'static str) -> Result<Profile> {
    Profile::named(name).ok_or(Error::NoProfile(name))
}

/// Up to `count` functions. Each AIR version of each library takes its turn, so rare ones are not missed.
pub fn sample(inputs: &[Input], count: usize, seed: u64) -> Vec<(&Input, &LibraryFunction)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, input) in inputs.iter().enumerate() {
        for function in input.library.functions() {
            groups.entry((index, function.air_version())).or_default().push((input, function));
        }
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    for group in groups.values_mut() {
        group.shuffle(&mut rng);
    }
    let mut sample = Vec::new();
    while sample.len() < count && !groups.is_empty() {
        sample.extend(groups.values_mut().filter_map(Vec::pop));
        groups.retain(|_, group| !group.is_empty());
    }
    sample.truncate(count);
    sample
}
