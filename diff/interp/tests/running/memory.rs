//! Bounds, alignment, undefined bytes, pointers and function constants.

use airdiff_interp::{BadLaunch, Cause, FaultKind, Knowledge, Object};

use crate::kernel::Kernel;

const COPY: &str = "%x = load i32, ptr addrspace(1) %from\n store i32 %x, ptr addrspace(1) %to";

#[test]
fn a_store_out_of_bounds_or_misaligned_is_a_fault() {
    let store_at = |offset: i64| {
        let body =
            format!("%p = getelementptr i8, ptr addrspace(1) %out, i64 {offset}\n store i32 1, ptr addrspace(1) %p");
        Kernel::new(2, &body).fault()
    };
    let object = Object::Buffer(1);
    assert_eq!(store_at(8), FaultKind::OutOfBounds { object: object.clone(), offset: 8, size: 4, length: 8 });
    assert_eq!(store_at(-4), FaultKind::OutOfBounds { object: object.clone(), offset: -4, size: 4, length: 8 });
    assert_eq!(store_at(2), FaultKind::Misaligned { object: object.clone(), offset: 2, align: 4 });
    assert_eq!(store_at(1 << 40), FaultKind::OutOfBounds { object, offset: 1 << 40, size: 4, length: 8 });
    assert_eq!(Kernel::new(1, "store i32 1, ptr addrspace(1) %in").fault(), FaultKind::Null);
}

#[test]
fn a_stray_load_gives_an_undefined_value() {
    let short = Kernel::new(2, COPY).words(&[7]);
    assert_eq!([short.knowledge(0), short.knowledge(4)], [Knowledge::Exact, Knowledge::Unknown(Cause::StrayLoad)]);
    assert_eq!(short.run().unwrap().usage().stray_loads, 1);
    assert_eq!(Kernel::new(1, COPY).knowledge(0), Knowledge::Unknown(Cause::NullLoad));
}

#[test]
fn a_buffer_starts_at_its_offset() {
    let mut kernel = Kernel::new(2, COPY).words(&[1, 2, 3]);
    kernel.launch.buffers.get_mut(&0).unwrap().offset = 4;
    assert_eq!(kernel.output(), [2, 3]);
    kernel.launch.buffers.get_mut(&0).unwrap().offset = 16;
    assert_eq!(kernel.run().err(), Some(BadLaunch::Offset(0).into()));
}

#[test]
fn uninitialised_bytes_stay_so_through_a_copy() {
    let body = "%v = alloca i32
        store i16 5, ptr %v
        call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %to, ptr %v, i64 4, i1 false)";
    let kernel = Kernel::new(1, body);
    assert_eq!(
        [kernel.knowledge(1), kernel.knowledge(2)],
        [Knowledge::Exact, Knowledge::Unknown(Cause::Uninitialised)]
    );
}

#[test]
fn a_copy_is_held_to_the_alignment_that_it_promises() {
    let copy = |to: u32, from: u32| {
        let body = format!(
            "%v = alloca i64, align 8\n store i64 5, ptr %v\n %s = getelementptr i8, ptr %v, i64 {from}
             %p = getelementptr i8, ptr addrspace(1) %out, i64 {to}
             call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 4 %p, ptr align 4 %s, i64 4, i1 false)"
        );
        Kernel::new(2, &body)
    };
    assert_eq!(copy(4, 4).knowledge(4), Knowledge::Exact);
    assert_eq!(copy(4, 2).knowledge(4), Knowledge::Unknown(Cause::StrayLoad));
    assert_eq!(copy(2, 4).fault(), FaultKind::Misaligned { object: Object::Buffer(1), offset: 2, align: 4 });
}

#[test]
fn a_threadgroup_does_not_see_what_the_last_one_left() {
    let body = "%x = load i32, ptr addrspace(3) %mine
        store i32 1, ptr addrspace(3) %mine
        store i32 %x, ptr addrspace(1) %to";
    assert_eq!(Kernel::new(128, body).run().unwrap().evidence().undefined, 4 * 128);
}

#[test]
fn only_differences_and_low_bits_of_addresses_are_known() {
    let address = "%a = ptrtoint ptr addrspace(1) %to to i64\n %b = ptrtoint ptr addrspace(1) %out to i64";
    let store = |value: &str| {
        Kernel::new(
            3,
            &format!("{address}\n %x = {value}\n %y = trunc i64 %x to i32\n store i32 %y, ptr addrspace(1) %to"),
        )
    };
    assert_eq!(store("sub i64 %a, %b").output(), [0, 4, 8]);
    assert_eq!(store("and i64 %a, 7").output(), [0, 4, 0]);
    assert_eq!(store("add i64 %a, 0").knowledge(3), Knowledge::Unknown(Cause::Address));
}

#[test]
fn a_function_constant_is_undefined_until_it_is_given() {
    let more = r#"
        @n.MTL_FC_INIT_3_j = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"
        @twice = internal addrspace(2) global i32 undef
        define void @init() section "air.static_init" {
          %n = load i32, ptr addrspace(2) @n.MTL_FC_INIT_3_j
          %twice = mul i32 %n, 2
          store i32 %twice, ptr addrspace(2) @twice
          ret void
        }"#;
    let mut kernel =
        Kernel::with(1, "%x = load i32, ptr addrspace(2) @twice\n store i32 %x, ptr addrspace(1) %to", more);
    assert_eq!(kernel.knowledge(0), Knowledge::Unknown(Cause::MissingConstant));
    kernel.launch.constants.insert(3, vec![21, 0, 0, 0]);
    assert_eq!(kernel.output(), [42]);
    kernel.launch.constants.insert(3, vec![21]);
    assert_eq!(kernel.run().err(), Some(BadLaunch::ConstantSize { index: 3, expected: 4, given: 1 }.into()));
}
