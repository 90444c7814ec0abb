//! Pointers that are taken apart, sent far away, or share a place with numbers.

use airdiff_interp::{Cause, Knowledge};

use crate::kernel::Kernel;

const INTRINSICS: &str = "
declare i64 @air.extract_bits.u.i64(i64, i32, i32)
declare i64 @air.insert_bits.u.i64(i64, i64, i32, i32)
declare i64 @llvm.bswap.i64(i64)
declare i64 @llvm.fshl.i64(i64, i64, i64)
declare i64 @llvm.umax.i64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
";

/// `body` has the addresses `%a` of `in[1]`, `%b` of `out`, `%c` of `in[100]` and `%d` of the variable `%v`.
fn with_addresses(body: &str) -> Kernel {
    let body = format!(
        "%v = alloca [16 x i8], align 4
         %second = getelementptr i32, ptr addrspace(1) %in, i32 1
         %later = getelementptr i32, ptr addrspace(1) %in, i32 100
         %a = ptrtoint ptr addrspace(1) %second to i64
         %b = ptrtoint ptr addrspace(1) %out to i64
         %c = ptrtoint ptr addrspace(1) %later to i64
         %d = ptrtoint ptr %v to i64
         {body}"
    );
    Kernel::with(1, &body, INTRINSICS).words(&[11, 77, 33])
}

/// Stores the word at the address `%x`.
fn following(body: &str) -> Kernel {
    with_addresses(&format!(
        "{body}
         %p = inttoptr i64 %x to ptr addrspace(1)
         %r = load i32, ptr addrspace(1) %p
         store i32 %r, ptr addrspace(1) %to"
    ))
}

/// Stores the low word of `%x`, which has this type.
fn storing(ty: &str, body: &str) -> Kernel {
    let cast = if ty == "i1" { "zext" } else { "trunc" };
    with_addresses(&format!(
        "{body}
        %r = {cast} {ty} %x to i32
        store i32 %r, ptr addrspace(1) %to"
    ))
}

/// Whether the word that a kernel stores depends on where its objects lie.
fn is_unknown(kernel: &Kernel) -> bool {
    (0..4).any(|offset| kernel.knowledge(offset) == Knowledge::Unknown(Cause::Address))
}

#[test]
fn an_address_that_is_put_together_again_leads_to_its_object() {
    for body in [
        "%l = trunc i64 %a to i32
         %s = ashr i64 %a, 32
         %h = trunc i64 %s to i32
         %wl = zext i32 %l to i64
         %wh = sext i32 %h to i64
         %up = mul i64 %wh, 4294967296
         %x = add i64 %up, %wl",
        "%bytes = bitcast i64 %a to <8 x i8>
         store <8 x i8> %bytes, ptr %v, align 1
         %halves = load <4 x half>, ptr %v, align 1
         %x = bitcast <4 x half> %halves to i64",
        "%odd = getelementptr i8, ptr %v, i32 5
         store i64 %a, ptr %odd, align 1
         call void @llvm.memcpy.p0.p0.i64(ptr %v, ptr %odd, i64 3, i1 false)
         %rest = getelementptr i8, ptr %v, i32 8
         %tail = load i40, ptr %rest, align 1
         %fourth = getelementptr i8, ptr %v, i32 3
         store i40 %tail, ptr %fourth, align 1
         %x = load i64, ptr %v, align 1",
        "%k = xor i64 %a, 6510615555426900570
         %x = xor i64 %k, 6510615555426900570",
        "%k = xor i64 %a, %d
         %x = xor i64 %d, %k",
        "%k = sub i64 %a, %d
         %x = add i64 %d, %k",
        "%k = sub i64 %a, %d
         %q = getelementptr i8, ptr %v, i64 %k
         %x = ptrtoint ptr %q to i64",
        "%q = getelementptr i8, ptr null, i64 %a
         %x = ptrtoint ptr %q to i64",
        "%h = call i64 @air.extract_bits.u.i64(i64 %a, i32 24, i32 40)
         %l = and i64 %a, 16777215
         %x = call i64 @air.insert_bits.u.i64(i64 %l, i64 %h, i32 24, i32 40)",
        "%k = or i64 %a, 3
         %x = and i64 %k, -4",
        "%k = call i64 @llvm.bswap.i64(i64 %a)
         %x = call i64 @llvm.bswap.i64(i64 %k)",
        "%k = call i64 @llvm.fshl.i64(i64 %a, i64 %a, i64 32)
         %x = call i64 @llvm.fshl.i64(i64 %k, i64 %k, i64 32)",
        "%k = sub i64 %a, 8
         %x = call i64 @llvm.umax.i64(i64 %a, i64 %k)",
        "%far = getelementptr i8, ptr addrspace(1) %second, i64 9223372036854775807
         store ptr addrspace(1) %far, ptr %v, align 4
         %same = load ptr addrspace(1), ptr %v, align 4
         %back = getelementptr i8, ptr addrspace(1) %same, i64 -9223372036854775807
         %x = ptrtoint ptr addrspace(1) %back to i64",
    ] {
        assert_eq!(following(body).output(), [77], "{body}");
    }
}

#[test]
fn parts_of_different_addresses_lead_nowhere_known() {
    for body in [
        "%l = and i64 %b, 4294967295
         %h = and i64 %a, -4294967296
         %x = or i64 %l, %h",
        "%x = and i64 %a, -512",
        "%bit = and i64 %d, 4
         %x = add i64 %a, %bit",
        "%k = xor i64 %a, %d
         %x = xor i64 %k, %b",
    ] {
        assert!(is_unknown(&following(body)), "{body}");
    }
}

#[test]
fn distances_and_order_within_an_object_are_known_at_any_offset() {
    for (ty, body, expected) in [
        ("i64", "%n = xor i64 %a, -1\n %x = add i64 %n, %c", 395),
        (
            "i64",
            "%s = trunc i64 %a to i32
             %t = trunc i64 %c to i32
             %u = sub i32 %t, %s
             %x = zext i32 %u to i64",
            396,
        ),
        (
            "i64",
            "%far = add i64 %a, 1125899906842624
            %u = sub i64 %far, %a
            %x = lshr i64 %u, 48",
            4,
        ),
        (
            "i1",
            "%far = add i64 %a, 9223372036854775807
            %x = icmp ult i64 %c, %far",
            1,
        ),
        (
            "i1",
            "%far = sub i64 %a, 4294967296
            %x = icmp ult i64 %far, %a",
            1,
        ),
        ("i1", "%x = icmp ult ptr addrspace(1) %second, inttoptr (i64 -1 to ptr addrspace(1))", 1),
        ("i1", "%x = icmp eq i64 %a, %d", 0),
    ] {
        assert_eq!(storing(ty, body).output(), [expected], "{body}");
    }
}

#[test]
fn what_the_layout_decides_is_unknown() {
    for (ty, body) in [
        ("i1", "%x = icmp ult i64 %a, %b"),
        (
            "i1",
            "%far = sub i64 %a, 17592186044416
            %x = icmp ult i64 %far, %a",
        ),
        (
            "i1",
            "%s = trunc i64 %a to i32
            %t = trunc i64 %d to i32
            %x = icmp eq i32 %s, %t",
        ),
        ("i64", "%x = sub i64 %a, %b"),
        ("i64", "%x = xor i64 %a, %c"),
        ("i64", "%x = and i64 %d, 4"),
        ("i64", "%x = urem i64 %a, 7"),
        ("i64", "%x = lshr i64 %a, 56"),
    ] {
        assert!(is_unknown(&storing(ty, body)), "{body}");
    }
}

#[test]
fn addresses_in_two_objects_differ_unless_the_objects_may_be_adjacent() {
    // `in` has 12 bytes and `out` has 4. The open pairs agree in their aligned low bits.
    for (into_in, into_out, is_open) in
        [(0, 0, false), (8, 0, false), (12, 4, false), (256, 0, true), (0, 256, true), (0, -256, true)]
    {
        let pointers = format!(
            "%p = getelementptr i8, ptr addrspace(1) %in, i32 {into_in}
             %q = getelementptr i8, ptr addrspace(1) %out, i32 {into_out}
             %i = ptrtoint ptr addrspace(1) %p to i64
             %j = ptrtoint ptr addrspace(1) %q to i64"
        );
        for (test, known) in [("eq ptr addrspace(1) %p, %q", 0), ("ne i64 %i, %j", 1)] {
            let kernel = storing("i1", &format!("{pointers}\n %x = icmp {test}"));
            assert_eq!(is_unknown(&kernel), is_open, "{into_in}, {into_out}: {test}");
            assert!(is_open || kernel.output() == [known]);
        }
    }
    let end = "%p = getelementptr i8, ptr addrspace(1) %in, i32 256
        %x = icmp eq ptr addrspace(1) %p, %out";
    assert!(is_unknown(&storing("i1", end).words(&[0; 64])));
    assert_eq!(storing("i1", end).words(&[0; 65]).output(), [0]);
}

#[test]
fn a_number_keeps_its_bits_in_a_value_of_pointer_type() {
    let body = "store i64 1234605619281920001, ptr %v, align 4
        %p = load ptr, ptr %v, align 4
        %q = getelementptr i8, ptr %p, i64 4294967296
        store ptr %q, ptr %v, align 4
        %n = load i64, ptr %v, align 4
        %x = lshr i64 %n, 32";
    assert_eq!(storing("i64", body).output(), [0x1122_3345]);
}
