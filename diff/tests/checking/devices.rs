//! What probing lavapipe shows, and what its runner keeps between launches.

use std::path::Path;

use airdiff_case::{Backend, Verdict};
use airdiff_vulkan::{Description, DeviceKind};
use airlift_abi::Feature;

use crate::support::{SQUARE, airdiff, bytes, case, exits, rows, verdicts};

fn lavapipe(vector_width: u32) -> Description {
    let mut command = airdiff(Path::new("."), "devices --json");
    let output = command.env("LP_NATIVE_VECTOR_WIDTH", vector_width.to_string()).output().unwrap();
    let mut devices = serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap);
    devices.find(|device: &Description| device.listing.kind == DeviceKind::Cpu).unwrap()
}

#[test]
fn subgroups_have_the_size_that_they_are_seen_to_have() {
    for lanes in [4, 8, 16] {
        let profile = lavapipe(32 * lanes).profile;
        assert_eq!(profile.limits.max_subgroup_size, lanes);
        assert!(profile.has(Feature::SubgroupOperations));
    }
    // At this width lavapipe reports 32 lanes, and runs 16.
    assert_eq!(lavapipe(1024).profile.limits.max_subgroup_size, 16);
}

#[test]
fn a_pipeline_that_is_kept_serves_only_the_launches_that_it_fits() {
    let folder = tempfile::tempdir().unwrap();
    let double = SQUARE.replace("mul", "add");
    // New data, offsets that a descriptor can and cannot take, another size, another module, and the first again.
    let mut cases = Vec::new();
    for (skipped, words) in [(0, &[2, 3][..]), (0, &[4, 5]), (64, &[6, 7]), (1, &[8, 9]), (3, &[2, 7]), (3, &[4, 5, 6])]
    {
        let mut case = case(SQUARE, words, &[]);
        let buffer = case.launch.buffers.get_mut(&0).unwrap();
        buffer.bytes = [bytes(&vec![11; skipped]), bytes(words)].concat();
        buffer.offset = 4 * skipped as u64;
        cases.push(case);
    }
    cases.extend([case(&double, &[3, 4], &[6, 8]), case(SQUARE, &[3, 4], &[9, 16])]);
    for (number, case) in cases.iter().enumerate() {
        case.write(&folder.path().join(format!("cases/{number}"))).unwrap();
    }
    exits(0, &mut airdiff(folder.path(), "run cases -j 1 --out run"));
    assert_eq!(verdicts(&rows(&folder.path().join("run")), Backend::Vulkan), [Verdict::Match; 8]);
}
