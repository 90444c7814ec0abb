//! Records goldens, and finds the golden of a case.

use std::path::{Path, PathBuf};

use airdiff_case::{Case, ModuleSource, Replay, Source, Verdict};
use airdiff_metal::Gpu;
use airlift_files::claim_if;

use super::file_name::file_name;
use super::unrecorded::Unrecorded;
use crate::{Error, Failure, Loader, Settings, Trial, is_fuzz_input, own_folder, read_case};

/// Goldens, each a case in a folder that is named after its function and launch. A case whose launch changes
/// therefore has none, and one whose module changes has a stale one.
#[derive(Clone, Debug)]
pub struct Goldens(pub PathBuf);

impl Goldens {
    /// The folder for the golden of a case.
    pub fn folder(&self, case: &Case) -> PathBuf {
        // The name must be the same before and after recording, so it leaves out what recording changes.
        let mut unrecorded = case.clone();
        unrecorded.expect.clear();
        unrecorded.source = None;
        unrecorded.replay = Replay::default();
        self.0.join(format!("{}-{:.16}", file_name(&case.entry), unrecorded.fingerprint()))
    }

    /// Claims the files that [`record`] writes for a case.
    pub fn claim(&self, case: &Case) -> Result<(), Error> {
        let folder = self.folder(case);
        let is_golden = || Case::read(&folder.join(Case::FILE_NAME)).is_ok_and(|golden| golden.is_recorded());
        Unrecorded::claim(&folder)?;
        Case::claim(&folder, Case::is_written_in(&folder) && is_golden())?;
        // A golden has the hash of the module that was copied beside it.
        let module = folder.join(Case::MODULE_FILE_NAME);
        let is_recorded = || {
            let golden = Case::read(&folder.join(Case::FILE_NAME))?;
            Loader::default().open(&ModuleSource::File(module.clone()))?.check_fresh(&golden)
        };
        Ok(claim_if(&module, || is_recorded().is_ok())?)
    }

    /// The case with the `expect` and `source` of its golden.
    pub(super) fn apply(&self, mut case: Case, loader: &Loader) -> Result<Case, Error> {
        let folder = self.folder(&case);
        let path = folder.join(Case::FILE_NAME);
        if !path.exists() {
            let Some(note) = Unrecorded::read(&folder)? else { return Err(Error::NoGolden(path)) };
            // Like a golden, the note is only about the module that Metal was given.
            let mut source = Source::default();
            source.module_sha256 = Some(note.module_sha256);
            case.source = Some(source);
            loader.open(&case.module)?.check_fresh(&case)?;
            let gpu = format!("{} under {}", note.device, note.os);
            return Err(Error::Unrecorded { entry: case.entry, gpu, reason: note.unrecorded });
        }
        let golden = Case::read(&path)?;
        let is_of_same_launch = self.folder(&golden) == folder;
        if !golden.is_recorded() || golden.expect.is_empty() || !is_of_same_launch {
            return Err(Error::NotAGolden(path));
        }
        case.expect = golden.expect;
        case.source = golden.source;
        Ok(case)
    }
}

/// Records the golden of a case file, into `goldens` or else into that file, and returns the file that has it.
///
/// A [`Failure`] concerns this case alone, and the caller may go on with others. `goldens` then gets a note of it. An
/// [`Error`] is bad input or output.
pub fn record(
    gpu: &dyn Gpu,
    loader: &Loader,
    path: &Path,
    goldens: Option<&Goldens>,
) -> Result<Result<PathBuf, Failure>, Error> {
    let case = read_case(path)?;
    // A fuzzer's input has no room for expected bytes.
    let beside_input = (goldens.is_none() && is_fuzz_input(path)).then(|| Goldens(own_folder(path)));
    if let Some(goldens) = &beside_input {
        goldens.claim(&case)?;
    }
    let goldens = goldens.or(beside_input.as_ref());
    if goldens.is_none() && !case.expect.is_empty() && !case.is_recorded() {
        return Ok(Err(Failure::new(Verdict::Refused, "its own `expect` would be lost; record it with --out")));
    }
    let folder = goldens.map(|goldens| goldens.folder(&case));
    let replaced = folder.as_ref().map_or(path.to_owned(), |folder| folder.join(Case::FILE_NAME));
    if gpu.identity().is_stand_in && Case::read(&replaced).is_ok_and(|golden| golden.is_from_apple()) {
        return Ok(Err(Failure::new(Verdict::Refused, "a stand-in does not replace what an Apple GPU has recorded")));
    }

    // Recording anew is the cure for a stale case, so this does not check that it is fresh.
    let subject = loader.open(&case.module)?.subject(&case.entry)?;
    let settings = Settings::default();
    match (Trial::new(&subject, &case, &settings).with_origin(path.display()).record(gpu), folder) {
        (Ok(mut golden), Some(folder)) => {
            golden.module = subject.source();
            let written = golden.write(&folder)?;
            Unrecorded::remove(&folder)?;
            Ok(Ok(written))
        }
        (Ok(golden), None) => {
            golden.write_expectation(path)?;
            Ok(Ok(path.to_owned()))
        }
        (Err(failure), Some(folder)) => {
            let note = Unrecorded {
                format: Unrecorded::FORMAT,
                entry: case.entry,
                unrecorded: failure.to_string(),
                device: gpu.identity().device.clone(),
                os: gpu.identity().os(),
                module_sha256: subject.file_sha256()?,
            };
            note.write(&folder)?;
            Ok(Err(failure))
        }
        (Err(failure), None) => Ok(Err(failure)),
    }
}
