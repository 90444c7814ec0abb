//! Kernels that act on the order of their threads, and what every order of them leaves.

use airdiff_interp::{Agreement, Cause, FaultKind, Outcome, Stop};

use crate::kernel::{Kernel, UNTOUCHED, bytes};
use crate::ordering::{TICKET, kernel, words};

/// Metal's `memory_order`.
const RELAXED: u32 = 0;
const ACQUIRE: u32 = 2;
const RELEASE: u32 = 3;

/// A sequentially consistent fence on device memory, with the device as its scope.
const FENCE: &str = "call void @air.atomic.fence(i32 1, i32 5, i32 2)";

/// Replaces the first word of the input with `%new`, which `update` makes of `%seen`.
fn compare_and_swap(threads: u32, update: &str) -> Kernel {
    let body = format!(
        "%expected = alloca i32
         br label %try
         try:
         %seen = phi i32 [0, %entry], [%old, %try]
         {update}
         store i32 %seen, ptr %expected
         %old = call i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1) %in, ptr %expected, i32 %new, \
                i32 0, i32 0, i32 2, i1 true)
         %won = icmp eq i32 %old, %seen
         br i1 %won, label %done, label %try
         done:"
    );
    kernel(threads, 32, &body)
}

#[test]
fn a_compare_and_swap_loop_is_known_if_its_operation_commutes() {
    assert_eq!(words(&compare_and_swap(100, "%new = add i32 %seen, %id"), 0), [Some(4950), Some(0)]);
    let ordered = compare_and_swap(
        100,
        "%triple = mul i32 %seen, 3
        %new = add i32 %triple, %id",
    );
    assert_eq!(words(&ordered, 0), [None, Some(0)]);
}

#[test]
fn without_schedules_such_a_loop_has_no_outcome() {
    let mut kernel = compare_and_swap(2, "%new = add i32 %seen, 1");
    kernel.settings.schedules = 0;
    assert!(matches!(kernel.run(), Err(Stop::Unknowable { cause: Cause::AtomicOrder, .. })));
}

#[test]
fn the_fuel_bounds_how_many_schedules_run() {
    let mut kernel = compare_and_swap(32, "%new = add i32 %seen, 1");
    kernel.settings.schedules = 512;
    assert_eq!(kernel.run().unwrap().schedules(), 512);
    kernel.settings.fuel = 8_000_000;
    assert!((8..128).contains(&kernel.run().unwrap().schedules()));
}

#[test]
fn a_lost_update_between_threadgroups_is_seen() {
    let body = "%x = call i32 @air.atomic.global.load.i32(ptr addrspace(1) %in, i32 0, i32 2, i1 true)
        %y = add i32 %x, 1
        call void @air.atomic.global.store.i32(ptr addrspace(1) %in, i32 %y, i32 0, i32 2, i1 true)";
    assert_eq!(words(&kernel(2, 1, body), 0)[0], None);
}

/// The threads below `count` append `%value` to the output.
fn append(count: u32, value: &str) -> Kernel {
    let body = format!(
        "%takes = icmp ult i32 %id, {count}
         br i1 %takes, label %take, label %done
         take:
         %slot = {TICKET}
         %at = getelementptr i32, ptr addrspace(1) %out, i32 %slot
         {value}
         store i32 %value, ptr addrspace(1) %at
         br label %done
         done:"
    );
    kernel(400, 64, &body)
}

/// The verdict on a device that leaves [`append`] with this count, and these first words in its output.
fn verdict_on_list(outcome: &Outcome, count: u32, slots: [u32; 4]) -> Agreement {
    let mut output = slots.to_vec();
    output.resize(400, UNTOUCHED);
    outcome.compare(&[(0, bytes(&[count, 0])), (1, bytes(&output))].into()).agreement
}

#[test]
fn slots_from_a_counter_hold_their_values_in_any_order() {
    let kernel = append(3, "%value = add i32 %id, 10");
    assert_eq!(words(&kernel, 0)[0], Some(3));
    assert_eq!(words(&kernel, 1)[..4], [None, None, None, Some(UNTOUCHED)]);
    let outcome = kernel.run().unwrap();
    let verdict = |slots| verdict_on_list(&outcome, 3, slots);
    assert_eq!(verdict([12, 10, 11, UNTOUCHED]), Agreement::Close);
    for wrong in [[12, 10, 10, UNTOUCHED], [12, 10, UNTOUCHED, UNTOUCHED], [10, 11, 12, 0]] {
        assert!(matches!(verdict(wrong), Agreement::Mismatch(_)), "{wrong:?}");
    }
    assert_eq!(words(&append(3, "%value = mul i32 %slot, 7"), 1)[..3], [Some(0), Some(7), Some(14)]);
}

#[test]
fn another_outcome_must_hold_the_same_values_in_its_slots() {
    let list = |value: &str| append(3, value).run().unwrap();
    let ours = list("%value = add i32 %id, 10");
    let verdict = |value: &str| ours.compare_outcome(&list(value)).agreement;
    assert!(matches!(verdict("%value = sub i32 12, %id"), Agreement::Match | Agreement::Close));
    assert!(matches!(verdict("%value = add i32 %id, 20"), Agreement::Mismatch(_)));
}

#[test]
fn slots_hold_inexact_floats_in_any_order() {
    // The exponentials of 0, 2^-23 and 2^-22 have bounds that overlap. The fourth value is exact.
    let value = "%n = uitofp i32 %id to float
        %x = fmul float %n, 0x3E80000000000000
        %e = call float @air.exp.f32(float %x)
        %last = icmp eq i32 %id, 3
        %y = select i1 %last, float -2.5, float %e
        %value = bitcast float %y to i32";
    let outcome = append(4, value).run().unwrap();
    let verdict = |slots| verdict_on_list(&outcome, 4, slots);
    let [one, exact, nan] = [1.0, -2.5, f32::NAN].map(f32::to_bits);
    for right in [[exact, one + 2, one, one + 1], [one + 1, one + 1, exact, one + 1], [one + 5, exact, one + 4, one]] {
        assert_eq!(verdict(right), Agreement::Close, "{right:x?}");
    }
    for wrong in [
        [one, one, one, one],
        [exact, exact, one, one],
        [exact + 1, one, one, one],
        [exact, one, one, one + 64],
        [exact, one + 6, one + 6, one + 6],
        [exact, one, one, nan],
    ] {
        assert!(matches!(verdict(wrong), Agreement::Mismatch(_)), "{wrong:x?}");
    }
}

#[test]
fn a_rare_value_may_land_where_no_schedule_put_it() {
    let flags = append(
        400,
        "%rare = icmp eq i32 %id, 137
        %value = zext i1 %rare to i32",
    );
    assert_eq!(words(&flags, 1), [None; 400]);
    let winner = format!(
        "%ticket = {TICKET}
         %wins = icmp eq i32 %ticket, 137
         br i1 %wins, label %mark, label %done
         mark:
         store i32 1, ptr addrspace(1) %to
         br label %done
         done:"
    );
    assert_eq!(words(&kernel(400, 64, &winner), 1), [None; 400]);
}

#[test]
fn a_ticket_is_followed_through_a_choice_between_floats() {
    let body = format!(
        "%ticket = {TICKET}
         %last = icmp eq i32 %ticket, 3
         %x = select i1 %last, float 1.0, float 0.0
         %high = fcmp ogt float %x, 0.5
         br i1 %high, label %mark, label %done
         mark:
         store i32 %ticket, ptr addrspace(1) %out
         br label %done
         done:"
    );
    assert_eq!(words(&kernel(4, 2, &body), 1)[0], Some(3));
}

#[test]
fn the_lanes_of_a_simdgroup_need_not_keep_step() {
    let body = format!(
        "%first = {TICKET}
         %second = {TICKET}
         %early = icmp ult i32 %first, 4
         %x = zext i1 %early to i32
         store i32 %x, ptr addrspace(1) %to"
    );
    assert_eq!(words(&kernel(4, 4, &body), 1), [None; 4]);
}

/// Each thread stores a word, one takes a ticket for its threadgroup, and the last group adds up two of the words.
fn last_group_reads(release: &str, acquire: &str) -> Kernel {
    let body = format!(
        "store i32 %id, ptr addrspace(1) %to
         {release}
         %leads = icmp eq i32 %local, 0
         br i1 %leads, label %take, label %meet
         take:
         %ticket = {TICKET}
         store i32 %ticket, ptr addrspace(3) @shared
         br label %meet
         meet:
         call void @air.wg.barrier(i32 2, i32 1)
         %ours = load i32, ptr addrspace(3) @shared
         %last = icmp eq i32 %ours, 2
         br i1 %last, label %finish, label %done
         finish:
         {acquire}
         %fifth = icmp eq i32 %local, 5
         br i1 %fifth, label %sum, label %done
         sum:
         %a.at = getelementptr i32, ptr addrspace(1) %out, i32 40
         %a = load i32, ptr addrspace(1) %a.at
         %b.at = getelementptr i32, ptr addrspace(1) %out, i32 190
         %b = load i32, ptr addrspace(1) %b.at
         %total = add i32 %a, %b
         store i32 %total, ptr addrspace(1) %in
         br label %done
         done:"
    );
    kernel(192, 64, &body)
}

#[test]
fn the_last_threadgroup_sees_what_the_others_released() {
    let barrier = |flags: u32| format!("call void @air.wg.barrier(i32 {flags}, i32 1)");
    for release in [format!("{FENCE}\n {}", barrier(2)), format!("{}\n {FENCE}", barrier(1))] {
        assert_eq!(words(&last_group_reads(&release, FENCE), 0)[0], Some(230), "{release}");
    }
    let whole = format!("{FENCE}\n {}", barrier(2));
    for (release, acquire) in [
        // Nothing releases.
        (barrier(1), FENCE),
        // Nothing acquires.
        (whole.clone(), ""),
        // No barrier hands the threads' releases to the one that takes the ticket.
        (FENCE.to_owned(), FENCE),
        // The barrier comes first, and does not order device memory.
        (format!("{}\n {FENCE}", barrier(2)), FENCE),
        // The fence's scope is the threadgroup.
        (whole.replace("i32 5, i32 2", "i32 5, i32 1"), FENCE),
        // The fence is for threadgroup memory.
        (whole.replace("i32 1, i32 5", "i32 2, i32 5"), FENCE),
        // The fence only acquires.
        (whole.replace("i32 5", "i32 2"), FENCE),
    ] {
        assert!(matches!(last_group_reads(&release, acquire).fault(), FaultKind::Race { .. }), "{release}, {acquire}");
    }
}

#[test]
fn a_lock_orders_plain_accesses_if_it_acquires_and_releases() {
    let locked = |acquire: u32, release: u32| {
        let body = format!(
            "br label %try
             try:
             %held = call i32 @air.atomic.global.xchg.i32(ptr addrspace(1) %in, i32 1, i32 {acquire}, i32 2, i1 true)
             %free = icmp eq i32 %held, 0
             br i1 %free, label %work, label %try
             work:
             %x = load i32, ptr addrspace(1) %out
             %y = add i32 %x, 1
             store i32 %y, ptr addrspace(1) %out
             call void @air.atomic.global.store.i32(ptr addrspace(1) %in, i32 0, i32 {release}, i32 2, i1 true)"
        );
        kernel(6, 1, &body)
    };
    assert_eq!(words(&locked(ACQUIRE, RELEASE), 1)[0], Some(UNTOUCHED + 6));
    assert!(matches!(locked(RELAXED, RELEASE).fault(), FaultKind::Race { .. }));
    assert!(matches!(locked(ACQUIRE, RELAXED).fault(), FaultKind::Race { .. }));
}

#[test]
fn each_threadgroup_keeps_its_own_memory_while_others_run() {
    let body = format!(
        "store i32 %id, ptr addrspace(3) %mine
         %ticket = {TICKET}
         call void @air.wg.barrier(i32 2, i32 1)
         %x = load i32, ptr addrspace(3) @shared
         %valid = icmp ult i32 %ticket, 6
         br i1 %valid, label %keep, label %done
         keep:
         store i32 %x, ptr addrspace(1) %to
         br label %done
         done:"
    );
    assert_eq!(words(&kernel(6, 2, &body), 1), [0, 0, 2, 2, 4, 4].map(Some));
}

#[test]
fn a_threadgroup_that_waits_for_another_has_no_outcome() {
    let body = format!(
        "%ticket = {TICKET}
         br label %wait
         wait:
         %count = call i32 @air.atomic.global.load.i32(ptr addrspace(1) %in, i32 0, i32 2, i1 true)
         %all = icmp eq i32 %count, 2
         br i1 %all, label %done, label %wait
         done:"
    );
    let mut kernel = kernel(2, 1, &body);
    kernel.settings.fuel = 100_000;
    assert_eq!(kernel.run().unwrap_err(), Stop::OutOfFuel);
}
