//! Bounds that admit what Metal does, and no more.

use airdiff_interp::{Agreement, Inconclusive};

use crate::kernel::Kernel;

/// One thread computes `%y` from `%x`.
fn function(x: f32, lines: &str) -> Kernel {
    let body = format!("%x = load float, ptr addrspace(1) %in\n {lines}\n store float %y, ptr addrspace(1) %to");
    Kernel::new(1, &body).floats(&[x])
}

/// The float that is `count` ulps further from zero.
fn steps(x: f32, count: i32) -> f32 {
    f32::from_bits(x.to_bits().wrapping_add_signed(count))
}

#[test]
fn a_correctly_rounded_operation_has_no_tolerance() {
    let kernel = function(0.1, "%y = fdiv float %x, 3.0");
    assert_eq!([-1, 0, 1].map(|count| kernel.admits(steps(0.1 / 3.0, count))), [false, true, false]);
}

#[test]
fn a_precise_function_has_the_error_of_its_table() {
    let kernel = function(1.0, "%y = call float @air.exp.f32(float %x)");
    let e = std::f32::consts::E;
    assert_eq!([-5, -3, 3, 5].map(|count| kernel.admits(steps(e, count))), [false, true, true, false]);
}

#[test]
fn fmuladd_and_contract_may_fuse_and_plain_arithmetic_may_not() {
    let x = 1.0 + 2f32.powi(-12);
    let fused = x.mul_add(x, -1.0);
    let unfused = x * x - 1.0;
    let results = |lines| [fused, unfused].map(|y| function(x, lines).admits(y));
    assert_eq!(results("%y = call float @llvm.fmuladd.f32(float %x, float %x, float -1.0)"), [true, true]);
    assert_eq!(results("%p = fmul contract float %x, %x\n %y = fadd contract float %p, -1.0"), [true, true]);
    assert_eq!(results("%p = fmul float %x, %x\n %y = fadd float %p, -1.0"), [false, true]);
}

#[test]
fn only_reassoc_allows_another_order() {
    // At 2^24, adding 1 changes nothing and adding 2 does.
    let big = 16_777_216.0;
    let regrouped =
        |flags| function(big, &format!("%a = fadd {flags} float %x, 1.0\n %y = fadd {flags} float %a, 1.0"));
    assert!(regrouped("reassoc").admits(big + 2.0));
    assert!(regrouped("reassoc").admits(big));
    assert!(!regrouped("").admits(big + 2.0));
}

#[test]
fn an_overflow_beside_an_infinity_may_make_a_nan() {
    let sum = "%a = fadd reassoc float %x, 0x7FF0000000000000\n %y = fadd reassoc float %a, %x";
    let dot = "%v = insertelement <2 x float> <float 0.0, float 0x7FF0000000000000>, float %x, i32 0
        %y = call float @air.dot.v2f32(<2 x float> %v, <2 x float> <float 2.0, float 1.0>)";
    for lines in [sum, dot] {
        let rejects_nan = |x| matches!(function(x, lines).judge(&[0x7fc0_0000]), Agreement::Mismatch(_));
        assert_eq!([f32::MIN, -1.0].map(rejects_nan), [false, true], "{lines}");
    }
}

#[test]
fn a_subnormal_may_be_flushed_and_any_nan_stands_for_another() {
    let tiny = function(f32::MIN_POSITIVE, "%y = fmul float %x, 0.5");
    assert_eq!([0.0, f32::MIN_POSITIVE / 2.0, -0.0].map(|y| tiny.admits(y)), [true, true, false]);
    let nan = function(f32::INFINITY, "%y = fsub float %x, %x");
    assert_eq!(nan.judge(&[0xffc0_1234]), Agreement::Inconclusive(Inconclusive::NothingChanged));
    assert!(matches!(nan.judge(&[0]), Agreement::Mismatch(_)));
}

#[test]
fn a_simd_sum_is_exact_where_no_order_rounds() {
    let body = "%x = load float, ptr addrspace(1) %from
        %y = call float @air.simd_sum.f32(float %x)
        store float %y, ptr addrspace(1) %to";
    assert_eq!(Kernel::new(32, body).floats(&[0.25; 32]).output(), [8f32.to_bits(); 32]);
    let tenths = Kernel::new(32, body).floats(&[0.1; 32]);
    assert!(tenths.admits([0.1f32; 32].iter().sum()));
    assert!(tenths.admits(3.2));
    assert!(!tenths.admits(3.2001));
}

#[test]
fn a_bound_survives_a_trip_through_integers() {
    let lines = "%e = call float @air.exp.f32(float %x)
        %v = alloca i32
        %whole = bitcast float %e to i32
        %wide = zext i32 %whole to i64
        %up = shl i64 %wide, 32
        %pair = bitcast i64 %up to <2 x float>
        %high = extractelement <2 x float> %pair, i32 1
        store float %high, ptr %v
        %y = load float, ptr %v";
    let kernel = function(1.0, lines);
    let e = std::f32::consts::E;
    assert_eq!([3, 5].map(|count| kernel.admits(steps(e, count))), [true, false]);
}

#[test]
fn a_result_without_a_bound_is_inconclusive() {
    let kernel = function(1000.0, "%y = call float @air.fast_sin.f32(float %x)");
    assert_eq!(kernel.judge(&[1000f32.sin().to_bits()]), Agreement::Inconclusive(Inconclusive::Loose));
}
