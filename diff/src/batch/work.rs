//! Turns a command line into numbered items.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use airdiff_case::{Case, Input, ModuleSource, Problem, Sha256};
use regex::Regex;

use super::variants::Variants;
use super::{Generator, Goldens};
use crate::random::{nth_seed, spread};
use crate::{Error, Loader, OpenLibrary, Settings, find_cases, is_fuzz_input, module_source, read_case, sample};

/// How much of a file is read to tell a case from a module.
const SNIFFED_BYTES: u64 = 1024;
const FROM_STAND_IN: &str = "expected bytes come from a stand-in for Metal, and say nothing about Apple's GPUs";

/// Which functions and cases to check.
#[derive(Debug, Default)]
pub struct Selection {
    /// Case files and folders of them.
    pub inputs: Vec<PathBuf>,
    /// Whether an input may also be a library, a module or `corpus:NAME`.
    pub libraries: bool,
    /// Only the functions whose name it matches, generated ones too.
    pub pattern: Option<Regex>,
    /// Only this many of those, drawn by the seed.
    pub sample: Option<usize>,
    /// How many kernels to generate besides.
    pub generate: u64,
    /// What generates them.
    pub generator: Generator,
    /// How many variants of those functions to check in their place.
    pub vary: Option<u64>,
    /// The seed of the sample, the generator and the launch search.
    pub seed: u64,
    /// The goldens that take the place of each case's own `expect`.
    pub goldens: Option<Goldens>,
    /// Whether the results come with their launches, for [`Output::saving`](super::Output::saving).
    pub keeps_launches: bool,
}

/// One unit of a run. Its rows are stored together or not at all.
#[derive(Clone, Debug)]
pub(super) enum Item {
    Case(PathBuf),
    /// A case that cannot be used, with its function's name if that is known.
    Bad {
        case: PathBuf,
        entry: String,
        error: Arc<Error>,
    },
    /// A function of a library, whose launches the search has to find.
    Function {
        library: Arc<OpenLibrary>,
        corpus: Arc<str>,
        name: String,
    },
    /// The function that the generator makes from this seed.
    Generated(u64),
}

/// The items of a run: the cases and functions in the order of the inputs, then the generated kernels.
#[derive(Debug)]
pub struct Work {
    pub(super) loader: Loader,
    pub(super) selection: Selection,
    listed: Vec<Item>,
    /// How many generated functions follow those. They are listed only if a pattern has picked them out.
    unlisted: u64,
    /// With these, the items are variants of the others, which are not checked themselves.
    pub(super) variants: Option<Variants>,
    inputs: Vec<Input>,
    recorded_translators: BTreeSet<String>,
    warnings: Vec<String>,
}

impl Work {
    /// Lists the items. A bad case among others becomes an item that is refused: see [`Work::bad_cases`].
    pub fn gather(selection: Selection) -> Result<Self, Error> {
        let mut work = Self {
            loader: Loader::default(),
            selection,
            listed: Vec::new(),
            unlisted: 0,
            variants: None,
            inputs: Vec::new(),
            recorded_translators: BTreeSet::new(),
            warnings: Vec::new(),
        };
        for input in work.selection.inputs.clone() {
            let source = module_source(&input);
            let is_library = work.selection.libraries && !holds_cases(&source)?;
            let sha256 = if is_library { work.add_library(&source, &input)? } else { work.add_cases(&input)? };
            work.inputs.push(Input { name: input.display().to_string(), sha256 });
        }
        if let Some(wanted) = work.selection.sample {
            let drawn = sample(work.listed.len(), wanted, work.selection.seed);
            work.listed = drawn.into_iter().map(|position| work.listed[position].clone()).collect();
        }
        work.add_generated();
        if let Some(count) = work.selection.vary.filter(|_| work.count() > 0) {
            work.variants = Some(Variants::new(count, work.count(), work.selection.seed)?);
        }
        if work.count() == 0 { Err(Error::NothingSelected) } else { Ok(work) }
    }

    /// How many items there are.
    pub fn count(&self) -> u64 {
        match &self.variants {
            Some(variants) => variants.count(),
            None => self.unlisted.saturating_add(self.listed.len() as u64),
        }
    }

    /// Every position once, in an order that makes a run which ends early a fair sample.
    pub fn spread(&self) -> Box<dyn Iterator<Item = u64> + Send> {
        match &self.variants {
            Some(variants) => Box::new(variants.order()),
            None => Box::new(spread(self.count())),
        }
    }

    /// Each input and its hash.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The commands of other translators that the cases were found with.
    pub fn recorded_translators(&self) -> &BTreeSet<String> {
        &self.recorded_translators
    }

    /// The likely mistakes in the cases.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What is wrong with each case that cannot be used. One that is only too large for this machine, or for which Metal
    /// gave no golden, is left out.
    pub fn bad_cases(&self) -> impl Iterator<Item = &Error> {
        self.listed.iter().filter_map(|item| match item {
            Item::Bad { error, .. } if entry_if_excused(error).is_none() => Some(&**error),
            _ => None,
        })
    }

    pub(super) fn item(&self, position: u64) -> Item {
        match position.checked_sub(self.listed.len() as u64) {
            Some(nth) => Item::Generated(nth_seed(self.selection.seed, nth)),
            None => self.listed[position as usize].clone(),
        }
    }

    /// Reads a case, with the `expect` of its golden if there are goldens.
    pub(super) fn read_case(&self, path: &Path) -> Result<Case, Error> {
        let case = read_case(path)?;
        match &self.selection.goldens {
            Some(goldens) => match goldens.apply(case, &self.loader) {
                Err(error) if entry_if_excused(&error).is_none() => Err(in_case(path, error)),
                result => result,
            },
            None => Ok(case),
        }
    }

    fn selects(&self, name: &str) -> bool {
        self.selection.pattern.as_ref().is_none_or(|pattern| pattern.is_match(name))
    }

    fn add_generated(&mut self) {
        let Selection { pattern, generate, generator, seed, .. } = &self.selection;
        let Some(pattern) = pattern else {
            self.unlisted = *generate;
            return;
        };
        let seeds = (0..*generate).map(|nth| nth_seed(*seed, nth));
        self.listed.extend(seeds.filter(|&seed| pattern.is_match(&generator.name(seed))).map(Item::Generated));
    }

    /// Lists the selected functions of a library, and returns its hash.
    fn add_library(&mut self, source: &ModuleSource, argument: &Path) -> Result<String, Error> {
        let library = self.loader.open(source)?;
        let corpus: Arc<str> = match source {
            ModuleSource::Corpus(name) => name.as_str().into(),
            ModuleSource::File(_) | ModuleSource::Text(_) => argument.display().to_string().into(),
        };
        for function in library.functions() {
            if self.selects(function.name()) {
                let name = function.name().to_owned();
                self.listed.push(Item::Function { library: library.clone(), corpus: corpus.clone(), name });
            }
        }
        library.sha256()
    }

    /// Lists the selected cases in a file or folder, and returns a hash of them all.
    fn add_cases(&mut self, input: &Path) -> Result<String, Error> {
        let mut hasher = Sha256::default();
        for path in find_cases(input)? {
            let case = self.read_case(&path);
            let entry = match &case {
                Ok(case) => Some(case.entry.clone()),
                Err(error) => entry_if_excused(error).cloned(),
            };
            // A case whose function is unknown is kept whatever the pattern, so that its error is reported.
            if entry.as_ref().is_some_and(|entry| !self.selects(entry)) {
                continue;
            }
            let entry = entry.unwrap_or_default();
            if let Ok(case) = &case {
                if case.is_recorded() && !case.is_from_apple() && !self.warnings.iter().any(|it| it == FROM_STAND_IN) {
                    self.warnings.push(FROM_STAND_IN.to_owned());
                }
                self.recorded_translators.extend(case.replay.translator.clone());
                self.warnings.extend(case.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
            }
            match case.and_then(|case| self.fingerprint(&case).map_err(|error| in_case(&path, error))) {
                Ok(fingerprint) => {
                    hasher.update(fingerprint);
                    self.listed.push(Item::Case(path));
                }
                Err(error) => {
                    hasher.update(error.to_string());
                    self.listed.push(Item::Bad { case: path, entry, error: error.into() });
                }
            }
        }
        Ok(hasher.finish())
    }

    /// The hashes of a case and of its module, if they fit together.
    fn fingerprint(&self, case: &Case) -> Result<String, Error> {
        // The settings are not needed yet, but a bad `replay` must show before the run starts.
        Settings::default().or_replay(case)?;
        let library = self.loader.open(&case.module)?;
        library.check_fresh(case)?;
        library.find(&case.entry)?;
        Ok(case.fingerprint() + &library.sha256()?)
    }
}

/// The function of a case that cannot be used, through no fault of its own.
fn entry_if_excused(error: &Error) -> Option<&String> {
    match error {
        Error::Case(airdiff_case::Error { problem: Problem::TooLarge { entry, .. }, .. }) => Some(entry),
        Error::Unrecorded { entry, .. } => Some(entry),
        _ => None,
    }
}

fn in_case(case: &Path, error: Error) -> Error {
    Error::InCase { case: case.to_owned(), error: error.into() }
}

/// Whether an input is a folder, a fuzzer's input, or a JSON object whatever it is named.
fn holds_cases(source: &ModuleSource) -> Result<bool, Error> {
    let ModuleSource::File(path) = source else { return Ok(false) };
    let look = || -> io::Result<bool> {
        if fs::metadata(path)?.is_dir() || is_fuzz_input(path) {
            return Ok(true);
        }
        let mut start = Vec::new();
        fs::File::open(path)?.take(SNIFFED_BYTES).read_to_end(&mut start)?;
        // Byte-order marks, and the zeros of UTF-16, are not graphic.
        Ok(start.into_iter().find(u8::is_ascii_graphic) == Some(b'{'))
    };
    look().map_err(|error| Error::Io { path: path.clone(), error })
}
