//! What probing lavapipe shows, and what its runner keeps between launches.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use airdiff_case::{Backend, Verdict};
use airdiff_vulkan::{Description, DeviceKind};
use airlift_abi::Feature;

use crate::support::{AIRDIFF, SQUARE, airdiff, bytes, case, exits, rows, verdicts};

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

#[test]
fn each_launch_runs_on_each_device() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // With two copies of its manifest, the loader lists lavapipe twice.
    let manifests = fs::read_dir("/usr/share/vulkan/icd.d").unwrap().map(|entry| entry.unwrap().path());
    let lavapipe = manifests.filter(|path| path.to_string_lossy().contains("lvp")).max().unwrap();
    let copies = ["a.json", "b.json"].map(|name| folder.join(name));
    for copy in &copies {
        fs::copy(&lavapipe, copy).unwrap();
    }
    case(SQUARE, &[3, 4], &[9, 16]).write(&folder.join("k")).unwrap();
    let with_both = |arguments: &str, status| {
        let mut command = Command::new(AIRDIFF);
        command.args(arguments.split(' ')).current_dir(folder);
        exits(status, command.env("VK_ICD_FILENAMES", env::join_paths(&copies).unwrap()))
    };
    let on_both = |arguments: &str, status| with_both(&format!("{arguments} --device 0 --device 1"), status);
    for (arguments, out) in [("run k --save saved --out run", "run"), ("sweep k --out sweep", "sweep")] {
        let printed = on_both(arguments, 0);
        let devices: Vec<String> = rows(&folder.join(out)).into_iter().filter_map(|row| row.device).collect();
        assert_eq!(devices[1..], [format!("{} #1", devices[0])]);
        assert!(devices.iter().all(|device| printed.contains(&format!("vulkan on {device}: 1 match"))), "{printed}");
    }
    assert!(folder.join("saved/k/vulkan,device=1/buffer0.npy").is_file());
    assert!(on_both("reduce k", 2).contains("runs on one device"));
    let printed = with_both("run k --device lavapipe", 2);
    assert!(printed.contains("fits several devices") && printed.contains("#1"), "{printed}");

    // Triage opens a run's device by its whole name, which is also a part of the other's.
    case(SQUARE, &[3], &[10]).write(&folder.join("wrong")).unwrap();
    with_both("sweep wrong --on vulkan --device 0 --out found", 1);
    assert!(with_both("triage found --other-device 1", 1).contains("Examined 1 finding again"));
    assert!(!with_both("triage found --other-device 1", 1).contains("again"));
}
