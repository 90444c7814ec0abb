//! What is undefined or unknown about integers of more than 64 bits. `corpora/cases` checks their values.

use airdiff_interp::{Cause, Knowledge};

use crate::kernel::Kernel;

/// A kernel of one thread, which stores the lowest word of the `i128` that `body` calls `%x`. It has `%zero`, which is
/// not a constant.
fn storing(body: &str) -> Kernel {
    let body = format!(
        "%zero = zext i32 %id to i128\n{body}\n%word = trunc i128 %x to i32\nstore i32 %word, ptr addrspace(1) %to"
    );
    Kernel::with(1, &body, "")
}

#[test]
fn what_llvm_leaves_undefined_is_unknown() {
    for (body, cause) in [
        ("%x = udiv i128 7, %zero", Cause::DivisionByZero),
        ("%by = add i128 %zero, 128\n%x = shl i128 1, %by", Cause::Operand),
        ("%by = add i128 %zero, u0x10000000000000000\n%x = lshr i128 1, %by", Cause::Operand),
        ("%x = sub nuw i128 %zero, 1", Cause::Overflow),
        ("%by = sub i128 %zero, 1\n%x = sdiv i128 u0x80000000000000000000000000000000, %by", Cause::Overflow),
        ("%x = fptoui float -1.0 to i128", Cause::Operand),
    ] {
        assert_eq!(storing(body).knowledge(0), Knowledge::Unknown(cause), "{body}");
    }
}

#[test]
fn an_undefined_part_spoils_only_the_bits_that_it_reaches() {
    // Bits 32 to 63 are undefined.
    let with_gap = |operation: &str| {
        storing(&format!("%gap = bitcast <4 x i32> <i32 -1, i32 undef, i32 8, i32 9> to i128\n{operation}"))
    };
    assert_eq!(with_gap("%x = add i128 %gap, 3").output(), [2]);
    assert_eq!(with_gap("%x = lshr i128 %gap, 66").output(), [1 << 30 | 2]);
    assert_eq!(with_gap("%x = lshr i128 %gap, 32").knowledge(0), Knowledge::Unknown(Cause::Undef));
    // A carry may or may not come through the gap.
    let carried = with_gap("%sum = add i128 %gap, 3\n%x = lshr i128 %sum, 64");
    assert_eq!(carried.knowledge(0), Knowledge::Unknown(Cause::Undef));
}
