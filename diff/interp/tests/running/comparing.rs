//! Verdicts on a device's bytes and on other outcomes.

use std::collections::BTreeMap;

use airdiff_interp::{Agreement, Inconclusive};

use crate::kernel::{Kernel, UNTOUCHED, bytes};

const EXP: &str = "%x = load float, ptr addrspace(1) %from
    %y = call float @air.exp.f32(float %x)
    store float %y, ptr addrspace(1) %to";

/// Two threads that each store this `i32`.
fn stores(value: &str) -> Kernel {
    Kernel::new(2, &format!("store i32 {value}, ptr addrspace(1) %to"))
}

#[test]
fn equal_bytes_match_and_bounded_ones_are_close() {
    let outcome = Kernel::new(2, EXP).floats(&[1.0; 2]).run().unwrap();
    let e = std::f32::consts::E.to_bits();
    let compare = |words: [u32; 2]| outcome.compare(&BTreeMap::from([(1, bytes(&words))]));
    assert_eq!(compare([e, e]).agreement, Agreement::Match);
    let close = compare([e - 1, e + 2]);
    assert_eq!(close.agreement, Agreement::Close);
    assert_eq!(close.ulp, 2);
    assert_eq!(close.wrong_bytes, 0);
    let wrong = compare([e, 3f32.to_bits()]);
    let Agreement::Mismatch(difference) = wrong.agreement else { panic!("{wrong:?}") };
    assert_eq!(wrong.wrong_bytes, 4);
    assert_eq!(difference.to_string(), "buffer 1 at byte 4: expected 2.7182817 (from 2.718281 to 2.7182827), got 3.0");
}

#[test]
fn a_store_that_the_kernel_does_not_make_is_a_mismatch() {
    assert!(matches!(Kernel::new(1, "").judge(&[0]), Agreement::Mismatch(_)));
}

#[test]
fn agreement_that_shows_nothing_is_inconclusive() {
    for (kernel, reason) in [
        (Kernel::new(2, ""), Inconclusive::NothingWritten),
        (stores(&UNTOUCHED.to_string()), Inconclusive::NothingChanged),
        (stores("undef"), Inconclusive::Undefined),
    ] {
        assert_eq!(kernel.judge(&[UNTOUCHED; 2]), Agreement::Inconclusive(reason));
    }
    assert_eq!(stores("1").judge(&[1]), Agreement::Inconclusive(Inconclusive::MissingBuffer(1)));
}

#[test]
fn skipped_bytes_are_left_out() {
    let outcome = stores("1").run().unwrap();
    let actual = BTreeMap::from([(1, bytes(&[9, 1]))]);
    assert_eq!(outcome.compare_except(&actual, &|_, offset| offset < 4).agreement, Agreement::Match);
    assert!(matches!(outcome.compare_except(&actual, &|_, offset| offset >= 4).agreement, Agreement::Mismatch(_)));
}

#[test]
fn another_outcome_must_overlap_the_bounds_and_define_what_is_defined() {
    let differ = |a: Kernel, b: Kernel| {
        matches!(a.run().unwrap().compare_outcome(&b.run().unwrap()).agreement, Agreement::Mismatch(_))
    };
    let exp = |x: f32| Kernel::new(2, EXP).floats(&[x; 2]);
    assert!(!differ(exp(1.0), exp(1.000_000_5)));
    assert!(differ(exp(1.0), exp(1.000_01)));
    assert!(differ(stores("0"), stores("undef")));
    assert!(!differ(stores("undef"), stores("1")));
}
