//! What the rare intrinsics and packed vectors leave undefined or refuse. `corpora/cases` checks their values.

use airdiff_interp::{Cause, Knowledge, Unsupported};

use crate::kernel::Kernel;

const DECLARATIONS: &str = "
declare i32 @llvm.ushl.sat.i32(i32, i32)
declare i1 @air.is_uniform.i32(i32)
";

#[test]
fn a_saturating_shift_by_the_whole_width_is_undefined() {
    let body = "%by = add i32 %id, 31
        %x = call i32 @llvm.ushl.sat.i32(i32 1, i32 %by)
        store i32 %x, ptr addrspace(1) %to";
    let kernel = Kernel::with(2, body, DECLARATIONS);
    assert_eq!(kernel.knowledge(0), Knowledge::Exact);
    assert_eq!(kernel.knowledge(4), Knowledge::Unknown(Cause::Operand));
}

#[test]
fn uniformity_is_undefined_if_one_lane_holds_an_undefined_value() {
    let body = "%x = load i32, ptr addrspace(1) %from
        %same = call i1 @air.is_uniform.i32(i32 %x)
        %word = zext i1 %same to i32
        store i32 %word, ptr addrspace(1) %to";
    let with_input = |input: &[u32]| Kernel::with(3, body, DECLARATIONS).words(input);
    assert_eq!(with_input(&[7, 7, 7]).output(), [1; 3]);
    assert_eq!(with_input(&[7, 7]).knowledge(0), Knowledge::Unknown(Cause::StrayLoad));
    // Two lanes that differ settle it, whatever the third holds.
    assert_eq!(with_input(&[7, 8]).output(), [0; 3]);
}

#[test]
fn a_packed_vector_that_is_not_one_integer_in_memory_is_refused() {
    for ty in ["{ <8 x i1>, i64 }", "[2 x <2 x i63>]"] {
        let refusal = Kernel::decode(&format!("%x = load {ty}, ptr addrspace(1) %in"), "").unwrap_err();
        assert!(matches!(refusal, Unsupported::Construct { what: "a vector of bits in memory", .. }), "{ty}");
    }
}
