//! What counts as agreement.

use airdiff::{Loader, Settings, Trial};
use airdiff_case::Verdict::{self, Close, Inconclusive, Match, Mismatch};
use airdiff_case::{Backend, Case, FloatFormat, Tolerance};

use crate::support::{SQUARE, airdiff, bytes, case, exits, rows, run_cases, verdicts};

const SINE: &str = "%x = load float, ptr addrspace(1) %p\n%y = call float @air.sin.f32(float %x)\n\
    store float %y, ptr addrspace(1) %p";
const ONE: u32 = 1f32.to_bits();
/// The bits of the float that is nearest to sin(1). Each step up from them is one ulp.
const SINE_OF_ONE: u32 = 0x3f57_6aa4;

/// The verdict on a device that left these words.
fn judge(case: &Case, words: &[u32]) -> Verdict {
    let subject = Loader::default().subject(case).unwrap();
    Trial::new(&subject, case, &Settings::default()).judge(&[(0, bytes(words))].into()).verdict
}

#[test]
fn the_interpreter_decides_the_bytes_that_expect_leaves_out() {
    let case = case(SQUARE, &[3, 4], &[9]);
    assert_eq!([judge(&case, &[9, 16]), judge(&case, &[9, 15]), judge(&case, &[8, 16])], [Match, Mismatch, Mismatch]);
    assert_eq!(judge(&case, &[]), Mismatch);
}

#[test]
fn an_inexact_float_is_close_only_if_both_values_are_within_the_bound() {
    let verdict = |want: u32, got: u32| judge(&case(SINE, &[ONE], &[SINE_OF_ONE + want]), &[SINE_OF_ONE + got]);
    assert_eq!([verdict(1, 1), verdict(0, 2), verdict(2, 0)], [Match, Close, Close]);
    assert_eq!([verdict(0, 9), verdict(9, 0), verdict(0, 1 << 8)], [Mismatch; 3]);
}

#[test]
fn the_derived_bound_never_widens_a_tolerance() {
    let mut case = case(SINE, &[ONE], &[SINE_OF_ONE]);
    case.expect[0].tolerance = Some(Tolerance { element: FloatFormat::Float, rel: 0.0, abs: 7e-8 });
    assert_eq!([judge(&case, &[SINE_OF_ONE + 1]), judge(&case, &[SINE_OF_ONE + 2])], [Match, Mismatch]);
}

#[test]
fn a_launch_that_shows_nothing_is_inconclusive_and_fails_a_run_but_not_a_sweep() {
    let folder = tempfile::tempdir().unwrap();
    case("", &[1, 2], &[]).write(&folder.path().join("cases/idle")).unwrap();
    case("store i32 %t, ptr addrspace(1) %words", &[7, 7], &[]).write(&folder.path().join("cases/racy")).unwrap();
    // A sweep that checks nothing at all fails too.
    case("store i32 %t, ptr addrspace(1) %p", &[7, 7], &[]).write(&folder.path().join("cases/sound")).unwrap();
    for (command, status) in [("run", 1), ("sweep", 0)] {
        exits(status, &mut airdiff(folder.path(), &format!("{command} cases --out {command}")));
        let rows = rows(&folder.path().join(command));
        for backend in [Backend::Interp, Backend::Vulkan] {
            assert_eq!(verdicts(&rows, backend), [Inconclusive, Inconclusive, Match]);
        }
        assert!(rows[3].reason.as_ref().unwrap().contains("race"), "{rows:?}");
    }
}

#[test]
fn exact_floats_that_meet_after_a_doubtful_branch_bound_the_result() {
    let body = "%x = load float, ptr addrspace(1) %p
        %sine = call float @air.sin.f32(float %x)
        %below = fcmp olt float %sine, 0x3FEAED5480000000
        br i1 %below, label %low, label %high
        low: br label %join
        high: br label %join
        join: %y = phi float [1.0, %low], [2.0, %high]
        %z = fmul float %y, 3.0
        store float %z, ptr addrspace(1) %p";
    let verdict = |expected: f32| {
        let folder = tempfile::tempdir().unwrap();
        case(body, &[1f32.to_bits()], &[expected.to_bits()]).write(folder.path()).unwrap();
        run_cases(folder.path(), "--on interp")[0].verdict
    };
    assert_ne!(verdict(3.0), Mismatch);
    assert_ne!(verdict(6.0), Mismatch);
    assert_eq!(verdict(1000.0), Mismatch);
}
