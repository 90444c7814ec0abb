//! The oracle gives a verdict where it can know one, and no other.

use std::fs;

use airdiff::{Loader, Settings, Trial};
use airdiff_case::Verdict::{self, Close, Inconclusive, Match, Mismatch, Refused};
use airdiff_case::{Backend, Case, Expect, FloatFormat, Grid, ModuleSource, Tolerance};

use crate::support::{SQUARE, airdiff, bytes, case, cases, exits, rows, run_cases, squares, verdicts};

/// The verdicts on the interpreter, and on a device that left these words.
fn judge(case: &Case, words: &[u32]) -> [Verdict; 2] {
    let subject = Loader::default().subject(case).unwrap();
    let settings = Settings::default();
    let trial = Trial::new(&subject, case, &settings);
    [trial.on_interp().verdict, trial.judge(&[(0, bytes(words))].into()).verdict]
}

/// A case of `corpora/oracle/agree`.
fn agreeing_case(name: &str) -> Case {
    Case::read(&cases().join("../oracle/agree").join(name).join(Case::FILE_NAME)).unwrap()
}

/// Runs a folder of `corpora/oracle` on every tier, and finds no other verdict than these.
#[track_caller]
fn assert_verdicts_among(folder: &str, admitted: &[Verdict]) {
    let folder = cases().with_file_name("oracle").join(folder);
    let rows = run_cases(&folder, "--tier all");
    assert_eq!(verdicts(&rows, Backend::Interp).len(), Case::find(&folder).unwrap().len());
    assert_eq!(rows.iter().find(|row| !admitted.contains(&row.verdict)), None);
}

#[test]
fn each_case_gets_the_verdict_that_its_folder_names() {
    assert_verdicts_among("agree", &[Match, Close]);
    assert_verdicts_among("open", &[Match, Close, Inconclusive]);
}

#[test]
fn an_unknown_byte_is_no_mismatch_but_its_known_bits_still_count() {
    let address = "%a = ptrtoint ptr addrspace(1) %p to i32\nstore i32 %a, ptr addrspace(1) %p";
    let stray = "%q = getelementptr i32, ptr addrspace(1) %p, i32 9\n%x = load i32, ptr addrspace(1) %q\n\
        %y = and i32 %x, -256\nstore i32 %y, ptr addrspace(1) %p";
    // Of both results only the lowest byte is known, and it is zero.
    for body in [address, stray] {
        assert_eq!(judge(&case(body, &[1], &[0x7700]), &[0x5500]), [Inconclusive; 2], "{body}");
        assert_eq!(judge(&case(body, &[1], &[0x7700]), &[0x7700])[1], Match);
        assert_eq!(judge(&case(body, &[1], &[0x7700]), &[0x5501])[1], Mismatch);
        assert_eq!(judge(&case(body, &[1], &[0x7701]), &[0x5500]), [Mismatch; 2]);
        let mut tolerant = case(body, &[1], &[0x3f80_0001]);
        tolerant.expect[0].tolerance = Some(Tolerance { element: FloatFormat::Float, rel: 1e-6, abs: 0.0 });
        assert_eq!(judge(&tolerant, &[0x4000_0000]), [Inconclusive; 2]);
    }
}

#[test]
fn a_placeholder_that_is_as_expected_is_no_match() {
    let body = "%x = load i32, ptr addrspace(1) %p\n%y = udiv i32 6, %x\nstore i32 %y, ptr addrspace(1) %p";
    assert_eq!(judge(&case(body, &[2, 0], &[3, 0]), &[3, 0]), [Inconclusive, Match]);
    assert_eq!(judge(&case(body, &[2, 0], &[3]), &[3, 0]), [Match; 2]);
    assert_eq!(judge(&case(body, &[2, 0], &[4, 0]), &[3, 0]), [Mismatch; 2]);
}

#[test]
fn expected_values_are_held_to_a_known_permutation() {
    let mut case = agreeing_case("slots_from_a_counter");
    case.launch.grid = Grid::Threads([6, 1, 1]);
    case.launch.buffers.get_mut(&1).unwrap().bytes.truncate(12);
    let subject = Loader::default().subject(&case).unwrap();
    let settings = Settings::default();
    // The threads put 1, 3 and 5 into the slots, in any order. The verdicts are the interpreter's and the device's.
    for (expected, device, verdicts) in [
        (&[1, 3, 5][..], [1, 3, 5], [Match, Match]),
        (&[5, 3, 1], [3, 1, 5], [Close, Close]),
        (&[5], [1, 3, 5], [Close, Close]),
        (&[1, 3, 5], [1, 5, 5], [Match, Mismatch]),
        (&[1], [1, 1, 5], [Match, Mismatch]),
        (&[1, 1, 5], [1, 3, 5], [Mismatch, Mismatch]),
        (&[1, 1, 5], [1, 1, 5], [Mismatch, Match]),
        (&[7], [1, 3, 5], [Mismatch, Mismatch]),
    ] {
        case.expect = vec![Expect::exactly(1, 0, bytes(expected))];
        let trial = Trial::new(&subject, &case, &settings);
        let on_device = trial.judge(&[(0, bytes(&[3])), (1, bytes(&device))].into());
        assert_eq!([trial.on_interp().verdict, on_device.verdict], verdicts, "{expected:?}, {device:?}");
    }
}

#[test]
fn the_residency_byte_is_known_only_in_its_lowest_bit() {
    let mut case = agreeing_case("texture_passed_through_barrier");
    let ModuleSource::File(file) = &case.module else { panic!("{:?}", case.module) };
    let module = fs::read_to_string(file).unwrap();
    case.expect = vec![Expect::exactly(case.expect[0].buffer, 0, bytes(&[0]))];
    for (mask, verdict) in [(1, Match), (2, Inconclusive)] {
        let status = format!(
            "%byte = extractvalue {{ <4 x i32>, i8 }} %both, 1\n%bit = and i8 %byte, {mask}\n%r = zext i8 %bit to i32"
        );
        case.module = ModuleSource::Text(module.replace("%r = extractelement <4 x i32> %read, i64 0", &status));
        let subject = Loader::default().subject(&case).unwrap();
        assert_eq!(Trial::new(&subject, &case, &Settings::default()).on_interp().verdict, verdict);
    }
}

#[test]
fn an_unknown_byte_hides_no_wrong_one() {
    let body = "%first = icmp eq i32 %t, 0\n\
        %y = select i1 %first, i32 undef, i32 5\nstore i32 %y, ptr addrspace(1) %p";
    assert_eq!(judge(&case(body, &[1, 1], &[7]), &[8, 5])[1], Inconclusive);
    assert_eq!(judge(&case(body, &[1, 1], &[7]), &[8, 6])[1], Mismatch);
    assert_eq!(judge(&case(body, &[1, 1], &[7, 5]), &[8, 6])[1], Mismatch);
}

#[test]
fn a_launch_without_threads_or_with_a_branch_on_an_address_is_no_mismatch() {
    let mut empty = squares();
    empty.launch.grid = Grid::Threads([0, 1, 1]);
    assert_eq!(judge(&empty, &[3, 4, 5]), [Inconclusive; 2]);
    let body = format!(
        "%a = ptrtoint ptr addrspace(1) %p to i64\n%low = icmp ult i64 %a, 4294967296\n\
         br i1 %low, label %square, label %end\nsquare:\n{SQUARE}\nbr label %end\nend:"
    );
    assert_eq!(judge(&case(&body, &[3], &[9]), &[3]), [Inconclusive; 2]);
}

#[test]
fn a_wrong_result_of_contending_threads_is_a_mismatch() {
    let mut case = agreeing_case("float_max_by_compare_exchange");
    case.expect[0].data = 42.25f32.to_le_bytes().into();
    let subject = Loader::default().subject(&case).unwrap();
    assert_eq!(Trial::new(&subject, &case, &Settings::default()).on_interp().verdict, Mismatch);
}

#[test]
fn a_barrier_orders_a_texture_only_with_its_flag() {
    let mut case = agreeing_case("texture_passed_through_barrier");
    let ModuleSource::File(file) = &case.module else { panic!("{:?}", case.module) };
    case.module = ModuleSource::Text(fs::read_to_string(file).unwrap().replace("barrier(i32 4,", "barrier(i32 3,"));
    let subject = Loader::default().subject(&case).unwrap();
    let row = Trial::new(&subject, &case, &Settings::default()).on_interp();
    assert!(row.verdict == Inconclusive && row.reason.as_ref().unwrap().contains("race"), "{row:?}");
}

#[test]
fn a_buffer_at_two_indices_is_undefined_only_where_it_breaks_noalias() {
    let folder = tempfile::tempdir().unwrap();
    let source = cases().join("../oracle/agree/one_buffer_at_two_indices");
    let module = fs::read_to_string(source.join("module.ll")).unwrap();
    fs::write(folder.path().join("module.ll"), module.replacen("%in,", "noalias %in,", 1)).unwrap();
    fs::copy(source.join("case.json"), folder.path().join("case.json")).unwrap();
    let mut case = Case::read(&folder.path().join("case.json")).unwrap();
    let subject = Loader::default().subject(&case).unwrap();
    case.expect.clear();
    let row = Trial::new(&subject, &case, &Settings::default()).on_interp();
    assert!(row.verdict == Inconclusive && row.reason.as_ref().unwrap().contains("must alias no other"), "{row:?}");

    case.launch.buffers.get_mut(&0).unwrap().bytes.resize(256, 0);
    case.launch.aliases.get_mut(&1).unwrap().offset = 128;
    assert_eq!(Trial::new(&subject, &case, &Settings::default()).on_interp().verdict, Match);
}

#[test]
fn a_case_too_large_for_memory_is_refused_and_the_others_run() {
    let folder = tempfile::tempdir().unwrap();
    squares().write(&folder.path().join("cases/small")).unwrap();
    let path = squares().write(&folder.path().join("cases/large")).unwrap();
    // These are 999 buffers of 8 GiB each.
    let huge: String = (1..1000).map(|index| format!("\"{index}\": {{\"zeros\": 8589934592}}, ")).collect();
    crate::support::replace(&path, "\"buffers\": {", &format!("\"buffers\": {{{huge}"));
    let printed = exits(1, &mut airdiff(folder.path(), "run cases --out run"));
    assert!(printed.contains("MiB of memory"), "{printed}");
    let mut rows = rows(&folder.path().join("run"));
    rows.sort_by_key(|row| row.item);
    assert_eq!([verdicts(&rows, Backend::Interp), verdicts(&rows, Backend::Vulkan)], [[Refused, Match]; 2]);
    assert!(rows.iter().all(|row| row.entry == "k"));
}
