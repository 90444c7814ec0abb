//! What probing lavapipe shows.

use std::path::Path;

use airdiff_vulkan::{Description, DeviceKind};
use airlift_abi::Feature;

use crate::support::airdiff;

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
        assert_eq!((profile.limits.max_subgroup_size, profile.has(Feature::SubgroupOperations)), (lanes, true));
    }
    // It reports 32 lanes.
    assert_eq!(lavapipe(1024).profile.limits.max_subgroup_size, 16);
}
