//! Works out the rows of one item.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use std::sync::Mutex;

use airdiff_case::{Case, Coverage, Grid, Launch, Manifest, ModuleSource, Row, SMALL_BYTES, Verdict};
use airdiff_gen::Generated;
use airlift_air::entry::Entry;

use super::work::Item;
use super::{LaunchCache, Work};
use crate::{Backends, Error, Failure, REVISION, Settings, Subject, Trial};

/// The rows of an item, each with the case that replays it if it is a finding.
pub(super) type Results = Vec<(Row, Option<Case>)>;

/// The `corpus` of a generated kernel's rows.
const GENERATED: &str = "generated";
/// The option that every sweep has, and no other run.
const LAUNCHES: &str = "launches";

/// Everything that the rows of a run depend on.
pub struct Checker<'a> {
    /// The items.
    pub work: &'a Work,
    /// What they run on.
    pub backends: &'a Backends,
    /// How they are translated.
    pub settings: &'a Settings,
    /// Where the launches of library functions come from.
    pub launches: &'a LaunchCache,
}

impl Checker<'_> {
    /// The manifest of the whole run.
    pub fn manifest(&self) -> Manifest {
        let (selection, settings) = (&self.work.selection, self.settings);
        let mut manifest = Manifest::new(REVISION);
        let device = self.backends.vulkan.as_ref().map(|runner| runner.description());
        manifest.device = device.map(|it| it.listing.name.clone());
        manifest.driver = device.map(|it| it.listing.driver.clone());
        (manifest.seed, manifest.items, manifest.inputs) =
            (selection.seed, self.work.count(), self.work.inputs().into());
        let flag = |set: bool| set.then(|| "true".to_owned());
        let backends: Vec<&str> = self.backends.list().into_iter().map(|backend| backend.name()).collect();
        let options = [
            ("on", Some(backends.join(","))),
            ("tier", Some(settings.tiers.to_string()).filter(|tiers| !tiers.is_empty())),
            ("profile", settings.profile.clone()),
            ("simd-width", settings.simd_width.map(|lanes| lanes.to_string())),
            ("specialize", flag(settings.specialize)),
            ("allow-races", flag(settings.allow_races)),
            ("match", selection.pattern.as_ref().map(ToString::to_string)),
            ("sample", selection.sample.map(|count| count.to_string())),
            ("generate", (selection.generate > 0).then(|| selection.generate.to_string())),
            ("graphics", flag(selection.graphics)),
            (LAUNCHES, selection.libraries.then(|| self.launches.wanted.to_string())),
        ];
        let given = options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        manifest.options = BTreeMap::from_iter(given);
        manifest
    }

    /// Whether a manifest is that of a sweep.
    pub fn is_sweep(manifest: &Manifest) -> bool {
        manifest.options.contains_key(LAUNCHES)
    }

    pub(super) fn check(&self, position: u64) -> Results {
        let (mut results, corpus, case) = match self.work.item(position) {
            Item::Case(path) => {
                let (results, corpus) = self.case(&path).unwrap_or_else(|error| (self.refused("", error), None));
                (results, corpus.unwrap_or_else(|| "cases".to_owned()), Some(path))
            }
            Item::Bad { case, entry, error } => (self.refused(&entry, error), "cases".to_owned(), Some(case)),
            Item::Function { library, corpus, name } => {
                let results = library.subject(&name).map(|subject| self.function(&subject));
                (results.unwrap_or_else(|error| self.refused(&name, error)), corpus.to_string(), None)
            }
            Item::Generated(seed) => (self.generated(seed), GENERATED.to_owned(), None),
        };
        for (row, _) in &mut results {
            (row.corpus, row.case) = (corpus.clone(), case.as_ref().map(|path| path.display().to_string()));
        }
        results
    }

    /// The results of a case, and the corpus that its function is from.
    fn case(&self, path: &Path) -> Result<(Results, Option<String>), Error> {
        let case = self.work.read_case(path)?;
        // Each case was found to fit the machine by itself, so large ones take turns.
        static LARGE: Mutex<()> = Mutex::new(());
        let bytes: usize = case.launch.buffers.values().map(|buffer| buffer.bytes.len()).sum();
        let _turn = (Case::COPIES * bytes as u64 > SMALL_BYTES).then(|| LARGE.lock());
        let settings = self.settings.or_replay(&case)?;
        let results = match self.work.loader.subject(&case) {
            Ok(subject) => self.backends.check_with_findings(&Trial::new(&subject, &case, &settings)),
            Err(error) => self.refused(&case.entry, error),
        };
        Ok((results, if let ModuleSource::Corpus(name) = case.module { Some(name) } else { None }))
    }

    fn function(&self, subject: &Subject) -> Results {
        let launches = match self.launches.find(subject, self.work.selection.seed) {
            Ok(launches) => launches,
            Err(failure) => {
                let case = bare_case(Launch::new(Grid::Threadgroups([1; 3]), [1; 3]));
                return self.backends.check_unlaunched(&Trial::new(subject, &case, self.settings), &failure);
            }
        };
        let (mut results, mut reached) = (Results::new(), airdiff_interp::Coverage::default());
        for (number, launch) in (0..).zip(launches) {
            let case = bare_case(launch);
            let trial = Trial::new(subject, &case, self.settings);
            // The time mostly goes into compiling, so each other launch would be likely to wait as long.
            let is_late = results.iter().any(|(row, _)| row.verdict == Verdict::Timeout);
            let rows = if is_late {
                let why = Failure::new(Verdict::Inconclusive, "not run, since an earlier launch missed the deadline");
                self.backends.check_unlaunched(&trial, &why)
            } else {
                trial.outcome().iter().for_each(|outcome| reached.merge(outcome.coverage()));
                self.backends.check_with_findings(&trial)
            };
            for (mut row, finding) in rows {
                row.launch = number;
                results.push((row, finding));
            }
        }
        let coverage = Coverage { run: reached.run() as u64, blocks: reached.blocks() as u64 };
        results.iter_mut().for_each(|(row, _)| row.coverage = Some(coverage).filter(|it| it.blocks > 0));
        results
    }

    fn generated(&self, seed: u64) -> Results {
        // Reports tell functions apart by name, and the name says how to make this one again.
        let graphics = self.work.selection.graphics;
        let name = format!("{}_{}{seed:016x}", airdiff_gen::ENTRY, if graphics { "graphics_" } else { "" });
        let mut config = airdiff_gen::Config::default();
        config.simd_width = self.settings.lanes();
        let generate = || {
            let Generated { mut module, launch, .. } = match graphics {
                true => Generated::graphics_from_seed(seed).map_err(|error| Failure::new(Verdict::Invalid, error))?,
                false => Generated::from_seed(seed, &config),
            };
            let entry = Entry::decode(&module, None).map_err(|error| Failure::new(Verdict::Invalid, error))?;
            module.functions[entry.function].name.clone_from(&name);
            Ok((Subject::new(module, entry), bare_case(launch)))
        };
        match Failure::catch("the generator", generate).flatten() {
            Ok((subject, case)) => self.backends.check_with_findings(&Trial::new(&subject, &case, self.settings)),
            Err(failure) => self.failed(&name, &failure),
        }
    }

    fn refused(&self, entry: &str, reason: impl Display) -> Results {
        self.failed(entry, &Failure::new(Verdict::Refused, reason))
    }

    fn failed(&self, entry: &str, failure: &Failure) -> Results {
        let result = |backend| {
            let mut row = Row::new(entry, backend, failure.verdict);
            row.reason = Some(failure.reason.clone());
            (row, None)
        };
        self.backends.list().into_iter().map(result).collect()
    }
}

/// A case for a trial, which takes the module and the function from its subject.
fn bare_case(launch: Launch) -> Case {
    Case::new(ModuleSource::Text(String::new()), "", launch)
}
