//! The project's own cases, and Apple's recordings, on every tier and subgroup size.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use airdiff_case::{Backend, Case, Row, Verdict};

use crate::support::{airdiff, case, cases, exits, rows, squares, verdicts};

/// The rows of all cases in a folder, which must all agree, on a lavapipe with subgroups of this many lanes.
/// With 16, some versions can run no fragment shader, which the probe must have shown.
fn all_agree(folder: &Path, lanes: u32, options: &str) -> Vec<Row> {
    let out = tempfile::tempdir().unwrap();
    let mut command = airdiff(out.path(), &format!("run --out . {options}"));
    let output = command.arg(folder).env("LP_NATIVE_VECTOR_WIDTH", (32 * lanes).to_string()).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_ne!(output.status.code(), Some(2), "{printed}");
    let rows = rows(out.path());
    let cannot_draw = |row: &Row| {
        (lanes, row.verdict) == (16, Verdict::Refused) && row.reason.iter().any(|it| it.contains("a fragment stage"))
    };
    assert!(rows.iter().all(|row| row.verdict.agrees() || cannot_draw(row)), "{printed}");
    assert_eq!(output.status.code(), Some(rows.iter().any(cannot_draw).into()), "{printed}");
    assert_eq!(rows.iter().map(|row| &row.case).collect::<BTreeSet<_>>().len(), Case::find(folder).unwrap().len());
    rows
}

fn every_tier_agrees(lanes: u32) {
    let rows = all_agree(&cases(), lanes, "--tier all");
    let ran: BTreeSet<&str> =
        rows.iter().filter(|row| row.verdict.agrees()).flat_map(|row| row.tier.values()).map(String::as_str).collect();
    for choice in
        "keep inline typed raw raw-workgroup bda direct restructure relooper emulated static dynamic".split(' ')
    {
        assert!(ran.contains(choice), "no case ran on {choice}");
    }
}

#[test]
fn faults_that_fuzzing_found_stay_fixed() {
    all_agree(&cases().with_file_name("regressions"), 8, "--tier all");
}

#[test]
fn pointers_reach_their_objects_on_every_tier() {
    all_agree(&cases().with_file_name("pointers"), 8, "--on vulkan --tier all");
}

#[test]
fn without_device_addresses_only_a_pointer_that_may_need_one_is_refused() {
    let out = tempfile::tempdir().unwrap();
    let mut command = airdiff(out.path(), "run --out . --on vulkan --profile minimal --tier all");
    exits(1, command.arg(cases().with_file_name("pointers")));
    let mut refused = BTreeSet::new();
    for row in rows(out.path()).into_iter().filter(|row| !row.verdict.agrees()) {
        assert_eq!(row.verdict, Verdict::Refused, "{row:?}");
        assert!(row.reason.as_ref().unwrap().contains("has no device addresses"), "{row:?}");
        refused.insert(Path::new(&row.case.unwrap()).parent().unwrap().file_name().unwrap().to_owned());
    }
    let expected = [
        "chosen_null_plus_address",
        "moved_by_difference_from_host",
        "pointer_copied_from_argument_buffer",
        "read_only_inputs_are_equal",
        "store_through_copied_pointer",
        "variant_dev_number",
    ];
    assert_eq!(refused, expected.map(Into::into).into());
}

#[test]
fn a_hundred_ways_all_lead_to_their_own_arm() {
    let each = |line: &dyn Fn(u32) -> String| (0..100).map(line).collect::<String>();
    let arms = each(&|n| format!("a{n}:\nbr label %end\n"));
    let inputs = each(&|n| format!("[{}, %a{n}], ", 1000 + n));
    let switch = format!("switch i32 %x, label %t100 [{}]\n", each(&|n| format!("i32 {}, label %a{n}\n", n ^ 5)));
    let test = |n| format!("t{n}:\n%c{n} = icmp eq i32 %x, {}\nbr i1 %c{n}, label %a{n}, label %t{}\n", n ^ 5, n + 1);
    let words: Vec<u32> = (0..128).collect();
    let expected: Vec<_> = words.iter().map(|x| if x ^ 5 < 100 { 1000 + (x ^ 5) } else { 7 }).collect();
    for (choice, flow) in [(switch, "direct"), (format!("br label %t0\n{}", each(&test)), "relooper")] {
        let body = format!(
            "%x = load i32, ptr addrspace(1) %p\n{choice}{arms}t100:\nbr label %end\n\
             end:\n%y = phi i32 {inputs}[7, %t100]\nstore i32 %y, ptr addrspace(1) %p"
        );
        let folder = tempfile::tempdir().unwrap();
        case(&body, &words, &expected).write(folder.path()).unwrap();
        assert_eq!(all_agree(folder.path(), 8, "--on vulkan --tier all")[0].tier["flow"], flow);
    }
}

#[test]
fn a_drivers_known_fault_shows_on_that_driver_and_no_other() {
    let (known, out) = (cases().with_file_name("known"), tempfile::tempdir().unwrap());
    airdiff(out.path(), "run --out .").arg(&known).output().unwrap();
    let ran = verdicts(&rows(out.path()), Backend::Vulkan);
    assert!(!ran.is_empty() && ran.iter().all(|it| it.agrees() || *it == Verdict::Mismatch), "{ran:?}");
    exits(0, airdiff(out.path(), "triage . --time 0 --known").arg(known.join("known.json")));
}

#[test]
fn every_tier_agrees_on_4_lanes() {
    every_tier_agrees(4);
}

#[test]
fn every_tier_agrees_on_8_lanes() {
    every_tier_agrees(8);
}

#[test]
fn every_tier_agrees_on_16_lanes() {
    every_tier_agrees(16);
}

#[test]
fn the_validation_layer_has_no_complaint_with_constants_specialized() {
    let rows = all_agree(&cases(), 8, "--on vulkan --validation-layer --specialize");
    assert!(rows.iter().all(|row| row.specialized && row.backend == Backend::Vulkan));
}

#[test]
fn a_restricted_device_needs_only_the_features_of_its_profile() {
    let features = |options| {
        let rows = all_agree(&cases().join("fine_buffer_offsets"), 8, options);
        rows.into_iter().flat_map(|row| row.device_features).collect::<Vec<_>>()
    };
    let narrow = "storageBuffer8BitAccess".to_owned();
    assert!(features("--on vulkan").contains(&narrow));
    assert!(!features("--on vulkan --profile minimal").contains(&narrow));
}

#[test]
fn a_launch_that_the_planned_module_cannot_serve_is_translated_again() {
    let rows = all_agree(&cases().join("offset_cuts_struct"), 8, "--on vulkan");
    assert!(rows[0].rejections.iter().any(|it| it.choice == "typed" && it.reason.contains("offset 4")), "{rows:?}");

    let folder = tempfile::tempdir().unwrap();
    let mut case = squares();
    case.launch.buffers.get_mut(&0).unwrap().bytes.resize((128 << 20) + 4, 0);
    case.write(folder.path()).unwrap();
    let rows = all_agree(folder.path(), 8, "--on vulkan --profile lavapipe");
    assert_eq!((rows[0].tier["memory"].as_str(), &rows[0].forced), ("bda", &None));
    assert!(rows[0].rejections.iter().any(|it| it.reason.contains("a descriptor at most")), "{rows:?}");
    let printed = exits(1, &mut airdiff(folder.path(), "run case.json --on vulkan --profile minimal"));
    assert!(printed.starts_with("refused") && printed.contains("a descriptor at most"), "{printed}");
}

/// A folder of cases that belong to others, and are read in place where they are at hand.
pub fn outside_cases(name: &str) -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    let folder = env::var_os("AIRDIFF_SHARED").map_or_else(beside, PathBuf::from).join(name);
    if !folder.is_dir() {
        eprintln!("skipped: there is no {}", folder.display());
    }
    folder.canonicalize().ok()
}

#[test]
fn apples_exact_recordings_agree_on_every_tier() {
    outside_cases("goldens/exact").map(|folder| all_agree(&folder, 8, "--tier all"));
}

#[test]
fn the_interpreter_reproduces_apples_races() {
    outside_cases("goldens/racy").map(|folder| all_agree(&folder, 8, "--on interp --allow-races"));
}
