//! Everything in the recorder that is not a call into Metal.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicU8, Ordering};

use airdiff_case::{Case, Expect, Grid, Launch, ModuleSource, SourceKind};
use airdiff_metal::{Error, Function, Gpu, Identity, Recording, Xcrun};

/// A GPU whose third byte counts the runs, and so differs between them.
struct Mock {
    identity: Identity,
    runs: AtomicU8,
}

impl Gpu for Mock {
    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn run(&self, _: &Function<'_>, _: &Launch) -> Result<BTreeMap<u32, Vec<u8>>, Error> {
        Ok([(0, vec![1, 2, self.runs.fetch_add(1, Ordering::Relaxed), 4, 5, 6]), (1, vec![7])].into())
    }
}

fn record(device: &str, is_stand_in: bool) -> Result<Case, Error> {
    let identity = Identity { device: device.to_owned(), macos: [15, 5, 0], is_stand_in };
    let gpu = Mock { identity, runs: AtomicU8::new(0) };
    let case = Case::new(ModuleSource::Text(String::new()), "k", Launch::new(Grid::Threads([1; 3]), [1; 3]));
    let recording = Recording::make(&gpu, &Function::default(), &case.launch)?;
    assert_eq!(recording.runs().len(), 3);
    recording.golden(&case, "abc", |buffer, offset| (buffer, offset) != (0, 4))
}

#[test]
fn a_golden_leaves_out_differing_and_undefined_bytes() {
    let golden = record("Apple Mock", false).unwrap();
    let parts = [(0, 0, vec![1, 2]), (0, 3, vec![4]), (0, 5, vec![6]), (1, 0, vec![7])];
    assert_eq!(golden.expect, parts.map(|(buffer, offset, data)| Expect::exactly(buffer, offset, data)));
    let source = golden.source.unwrap();
    assert_eq!(source.kind, SourceKind::Apple);
    assert_eq!(source.module_sha256.as_deref(), Some("abc"));
    assert_eq!(source.device.as_deref(), Some("Apple Mock"));
    assert_eq!(source.os.as_deref(), Some("macOS 15.5.0"));
}

#[test]
fn no_other_gpu_makes_a_golden() {
    assert!(matches!(record("AMD Radeon Pro 5500M", false), Err(Error::NotApple(_))));
    assert_eq!(record("Apple M2", true).unwrap().source.unwrap().kind, SourceKind::StandIn);
}

#[test]
fn each_kind_of_module_goes_through_the_tools_that_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("xcrun");
    // It writes the tool's name before its input, so the output shows which tools ran.
    let script = "#!/bin/sh\nif grep -q bad \"$4\"; then echo no good >&2; exit 1; fi\n\
                  { printf '%s ' \"$3\"; cat \"$4\"; } >\"$6\"\n";
    fs::write(&program, script).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    let xcrun = Xcrun { program };
    assert_eq!(&*xcrun.metallib(b"MTLB...").unwrap(), b"MTLB...");
    assert_eq!(&*xcrun.metallib(b"BC\xc0\xde").unwrap(), b"metallib BC\xc0\xde");
    assert_eq!(&*xcrun.metallib(b"define").unwrap(), b"metallib metal-as define");
    assert_eq!(xcrun.metallib(b"bad").unwrap_err().to_string(), "xcrun metal-as failed: no good");
    let missing = Xcrun { program: folder.path().join("absent") };
    assert!(matches!(missing.metallib(b"define"), Err(Error::NoXcrun(_))));
}
