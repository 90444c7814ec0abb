//! All of recording and of `--on metal` but the calls into Metal, for which a stand-in answers.

use std::collections::BTreeMap;
use std::fs;

use airdiff::batch::{self, Goldens};
use airdiff::{Backends, Loader, Settings, Trial};
use airdiff_case::Backend::{Interp, Metal, Vulkan};
use airdiff_case::Verdict::{Match, Mismatch, Refused};
use airdiff_case::{Case, Launch, SourceKind};
use airdiff_metal::{Error, Function, Gpu, Identity};
use airdiff_vulkan::{Description, Job, Output, Runner, Workers};

use crate::support::{SQUARE, airdiff, bytes, case, exits, replace, squares, workers};

/// Leaves these words, whatever it is asked.
struct StandIn {
    identity: Identity,
    words: Vec<u32>,
}

fn gpu(words: &[u32]) -> StandIn {
    let identity = Identity { device: "Apple stand-in".to_owned(), macos: [15, 0, 0], is_stand_in: true };
    StandIn { identity, words: words.to_vec() }
}

impl Gpu for StandIn {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, _: &Function<'_>, _: &Launch) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        Ok([(0, bytes(&self.words))].into())
    }
}

/// A device that adds an error to the first byte of its result.
struct Faulty {
    workers: Workers,
    error: u8,
}

impl Runner for Faulty {
    fn description(&self) -> &Description {
        self.workers.description()
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, airdiff_vulkan::Error> {
        let mut output = self.workers.run(job)?;
        output.buffers.get_mut(&0).unwrap()[0] += self.error;
        Ok(output)
    }
}

#[test]
fn the_verdict_says_who_stands_alone() {
    let case = case(SQUARE, &[3], &[]);
    let settings = Settings::default();
    let subject = Loader::default().subject(&case).unwrap();
    // The interpreter computes 9, and the other two give what they are told to.
    let check = |metal: u32, vulkan: u8| {
        let vulkan = Some(Box::new(Faulty { workers: workers(), error: vulkan - 9 }) as _);
        let backends = Backends { interp: true, vulkan, metal: Some(Box::new(gpu(&[metal]))), ..Backends::default() };
        let rows = backends.check(&Trial::new(&subject, &case, &settings));
        assert_eq!(
            rows.iter().map(|row| (row.backend, row.reference)).collect::<Vec<_>>(),
            [(Interp, false), (Vulkan, false), (Metal, true)]
        );
        let [interp, vulkan, _] = &rows[..] else { unreachable!() };
        (interp.verdict, vulkan.verdict, vulkan.alone)
    };
    assert_eq!(check(9, 9), (Match, Match, None));
    assert_eq!(check(9, 10), (Match, Mismatch, Some(Vulkan)));
    assert_eq!(check(10, 10), (Mismatch, Match, Some(Interp)));
    assert_eq!(check(10, 9), (Mismatch, Mismatch, Some(Metal)));
    assert_eq!(check(10, 11), (Mismatch, Mismatch, None));
}

#[test]
fn goldens_stored_apart_must_be_there_and_fresh() {
    let folder = tempfile::tempdir().unwrap();
    let path = squares().write(&folder.path().join("case")).unwrap();
    let goldens = Goldens(folder.path().join("goldens"));
    let run = |status| exits(status, &mut airdiff(folder.path(), "run case --on interp --goldens goldens"));
    let record = |words| batch::record(&gpu(words), &Loader::default(), &path, Some(&goldens)).unwrap().unwrap();
    assert!(run(2).contains("there is no golden"));
    record(&[9, 16, 26]);
    assert!(run(1).contains("expected 26"));
    let golden = record(&[9, 16, 25]);
    run(0);
    goldens.claim(&Case::read(&path).unwrap()).unwrap();
    replace(&golden.with_file_name("module.ll"), "%y", "%mine");
    assert!(goldens.claim(&Case::read(&path).unwrap()).unwrap_err().to_string().contains("module.ll"));
    // Stored goldens are found by this name, so it must never change.
    assert_eq!(golden.parent().unwrap().file_name().unwrap(), "k-1602ed39f2d176aa");

    replace(&folder.path().join("case/module.ll"), "%y", "%z");
    assert!(run(2).contains("stale"));
    replace(&golden, "\"stand-in\"", "\"model\"");
    assert!(run(2).contains("not recorded on an Apple GPU"));
    replace(&path, "\"hex\":\"03", "\"hex\":\"02");
    assert!(run(2).contains("there is no golden"));
}

#[test]
fn recording_in_place_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let record = |path| batch::record(&gpu(&[4; 40]), &Loader::default(), path, None).unwrap();
    let modelled = squares().write(&folder.path().join("modelled")).unwrap();
    let before = fs::read(&modelled).unwrap();
    assert_eq!(record(&modelled).unwrap_err().verdict, Refused);
    assert_eq!(fs::read(&modelled).unwrap(), before);

    let bare = folder.path().join("bare/any name.json");
    fs::rename(case(SQUARE, &[2; 40], &[]).write(&folder.path().join("bare")).unwrap(), &bare).unwrap();
    let before = Case::read(&bare).unwrap();
    assert_eq!(record(&bare).unwrap(), bare);
    let after = Case::read(&bare).unwrap();
    assert_eq!(after.launch, before.launch);
    assert_eq!(after.module, before.module);
    assert_eq!(after.source.unwrap().kind, SourceKind::StandIn);
    assert_eq!(after.expect[0].data, bytes(&[4; 40]));
    exits(0, airdiff(folder.path(), "run --on interp").arg(&bare));
}

#[test]
#[cfg(not(target_os = "macos"))]
fn without_a_mac_nothing_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    squares().write(folder.path()).unwrap();
    for arguments in ["record case.json --out out", "sweep case.json --on interp,vulkan,metal --out out"] {
        assert!(exits(2, &mut airdiff(folder.path(), arguments)).contains("needs a Mac"));
    }
    assert!(!folder.path().join("out").exists());
}
