//! Barriers and data races.

use airdiff_interp::FaultKind;

use crate::kernel::{Kernel, UNTOUCHED};

/// Metal's `mem_flags`.
const DEVICE_FLAG: u32 = 1;
const THREADGROUP_FLAG: u32 = 2;

const THREADGROUP_BARRIER: &str = "call void @air.wg.barrier(i32 2, i32 1)";
const SIMDGROUP_BARRIER: &str = "call void @air.simdgroup.barrier(i32 0, i32 1)";

fn races(kernel: &Kernel) -> bool {
    kernel.run().is_err() && matches!(kernel.fault(), FaultKind::Race { .. })
}

/// Each thread stores its id, and after `between` reads that of the thread at `id ^ partner`.
fn swap(between: &str, partner: u32) -> Kernel {
    let body = format!(
        "store i32 %id, ptr addrspace(3) %mine
         {between}
         %other = xor i32 %local, {partner}
         %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %other
         %x = load i32, ptr addrspace(3) %theirs
         store i32 %x, ptr addrspace(1) %to"
    );
    Kernel::new(128, &body)
}

#[test]
fn a_barrier_orders_the_threads_that_it_joins_and_no_others() {
    for (between, partner, is_race) in [
        ("", 0, false),
        ("", 1, true),
        (SIMDGROUP_BARRIER, 1, false),
        (SIMDGROUP_BARRIER, 32, true),
        (THREADGROUP_BARRIER, 32, false),
    ] {
        let kernel = swap(between, partner);
        assert_eq!(races(&kernel), is_race, "{between:?} with {partner}");
        if !is_race {
            assert_eq!(kernel.output(), (0..128).map(|id| id ^ partner).collect::<Vec<_>>());
        }
    }
}

#[test]
fn allowed_races_take_the_course_of_lockstep() {
    let mut kernel = swap("", 1);
    kernel.settings.allow_races = true;
    assert_eq!(kernel.output()[..4], [1, 0, 3, 2]);
}

#[test]
fn a_write_races_with_any_of_several_readers() {
    let body = format!(
        "store i32 0, ptr addrspace(3) %mine
         {THREADGROUP_BARRIER}
         %x = load i32, ptr addrspace(3) @shared
         %last = icmp eq i32 %id, 3
         br i1 %last, label %write, label %end
       write:
         store i32 1, ptr addrspace(3) @shared
         br label %end
       end:"
    );
    assert!(races(&Kernel::new(4, &body)));
}

#[test]
fn threads_may_write_the_same_value_or_neighbouring_bytes() {
    assert_eq!(Kernel::new(128, "store i32 9, ptr addrspace(1) %out").output()[0], 9);
    assert!(races(&Kernel::new(2, "store i32 %id, ptr addrspace(1) %out")));
    let narrow = "%p = getelementptr i8, ptr addrspace(1) %out, i32 %id
        %b = trunc i32 %id to i8
        store i8 %b, ptr addrspace(1) %p";
    assert_eq!(Kernel::new(4, narrow).output()[0], 0x0302_0100);
}

#[test]
fn device_memory_needs_its_flag_and_no_barrier_joins_threadgroups() {
    let races_with = |flags: u32, partner: u32| {
        let body = format!(
            "store i32 %id, ptr addrspace(1) %to
             call void @air.wg.barrier(i32 {flags}, i32 1)
             %other = xor i32 %id, {partner}
             %theirs = getelementptr i32, ptr addrspace(1) %out, i32 %other
             %x = load i32, ptr addrspace(1) %theirs"
        );
        races(&Kernel::new(128, &body))
    };
    // Thread `id ^ 32` is in the same threadgroup, and thread `id ^ 64` in another.
    assert!(!races_with(DEVICE_FLAG, 32));
    assert!(races_with(THREADGROUP_FLAG, 32));
    assert!(races_with(DEVICE_FLAG, 64));
}

#[test]
fn threads_that_returned_count_as_arrived_but_different_barriers_do_not_meet() {
    let split = |other: &str| {
        let body = format!(
            "%first = icmp ult i32 %id, 20
             br i1 %first, label %stay, label %leave
           leave:
             %second = icmp ult i32 %id, 32
             br i1 %second, label %gone, label %other
           other:
             {other}
             ret void
           gone:
             ret void
           stay:
             {THREADGROUP_BARRIER}
             store i32 1, ptr addrspace(1) %to"
        );
        Kernel::new(64, &body)
    };
    assert_eq!(split("").output()[19..21], [1, UNTOUCHED]);
    assert_eq!(split(THREADGROUP_BARRIER).fault(), FaultKind::BarrierMismatch);
}
