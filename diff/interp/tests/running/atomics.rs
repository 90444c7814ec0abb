//! What the order of atomic operations leaves known.

use airdiff_interp::{Cause, FaultKind, Knowledge};

use crate::kernel::{Kernel, UNTOUCHED};

/// A call of an atomic operation on device memory. `value` starts with its type.
fn atomic(name: &str, pointer: &str, value: &str) -> String {
    let ty = value.split(' ').next().unwrap();
    format!("call {ty} @air.atomic.global.{name}(ptr addrspace(1) {pointer}, {value}, i32 0, i32 2, i1 true)")
}

#[test]
fn commuting_operations_leave_one_value_and_others_do_not() {
    let add = Kernel::new(100, &atomic("add.u.i32", "%out", "i32 %id"));
    assert_eq!(add.output()[0], UNTOUCHED + (0..100).sum::<u32>());
    let exchange = atomic("xchg.i32", "%out", "i32 %id");
    assert_eq!(Kernel::new(2, &exchange).knowledge(0), Knowledge::Unknown(Cause::AtomicOrder));
    assert_eq!(Kernel::new(100, &atomic("xchg.i32", "%out", "i32 5")).output()[0], 5);
}

#[test]
fn even_the_first_ticket_from_a_contended_counter_is_unknown() {
    let ticket = |counter| {
        let body = format!("%old = {}\n store i32 %old, ptr addrspace(1) %to", atomic("add.u.i32", counter, "i32 1"));
        Kernel::new(2, &body).words(&[10, 20])
    };
    assert_eq!(ticket("%in").knowledge(0), Knowledge::Unknown(Cause::AtomicOrder));
    assert_eq!(ticket("%from").output(), [10, 20]);
}

#[test]
fn a_total_is_known_after_a_barrier_and_a_plain_read_needs_one() {
    let total = |between: &str, read: &str| {
        let body = format!(
            "store i32 0, ptr addrspace(3) %mine
             call void @air.wg.barrier(i32 2, i32 1)
             call i32 @air.atomic.local.add.u.i32(ptr addrspace(3) @shared, i32 1, i32 0, i32 1, i1 true)
             {between}
             %x = {read}
             store i32 %x, ptr addrspace(1) %to"
        );
        Kernel::new(64, &body)
    };
    let barrier = "call void @air.wg.barrier(i32 2, i32 1)";
    let plain = "load i32, ptr addrspace(3) @shared";
    let load = "call i32 @air.atomic.local.load.i32(ptr addrspace(3) @shared, i32 0, i32 1, i1 true)";
    assert_eq!(total(barrier, load).output(), [64; 64]);
    assert_eq!(total(barrier, plain).output(), [64; 64]);
    assert_eq!(total("", load).knowledge(0), Knowledge::Unknown(Cause::AtomicOrder));
    assert!(matches!(total("", plain).fault(), FaultKind::Race { .. }));
}

#[test]
fn a_float_total_admits_every_order() {
    let body = format!("%x = load float, ptr addrspace(1) %from\n {}", atomic("add.f32", "%out", "float %x"));
    // Added to 2^24 one by one, the ones are lost. Added to each other first, they are not.
    let mut kernel = Kernel::new(3, &body).floats(&[16_777_216.0, 1.0, 1.0]);
    kernel.launch.buffers.get_mut(&1).unwrap().bytes = vec![0; 4];
    assert_eq!([16_777_216.0, 16_777_218.0, 16_777_230.0].map(|total| kernel.admits(total)), [true, true, false]);
}
