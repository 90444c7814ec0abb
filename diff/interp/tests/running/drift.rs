//! Lanes drift apart between simd operations, and meet at each as they would in lockstep.

use crate::kernel::Kernel;
use crate::ordering::{TICKET, kernel, words};

const COUNT: &str = "call i32 @air.atomic.global.load.i32(ptr addrspace(1) %in, i32 0, i32 2, i1 true)";
const SUM: &str = "call i32 @air.simd_sum.u.i32(i32 1)";

/// Each thread takes a ticket, runs `between`, and stores whether it then sees all `threads` tickets taken.
fn sees_all(threads: u32, between: &str) -> Vec<Option<u32>> {
    let body = format!(
        "%early = {SUM}
         %ticket = {TICKET}
         {between}
         %count = {COUNT}
         %late = {SUM}
         %all = icmp uge i32 %count, {threads}
         %x = zext i1 %all to i32
         store i32 %x, ptr addrspace(1) %to"
    );
    words(&kernel(threads, threads, &body), 1)
}

#[test]
fn lanes_wait_for_one_another_only_where_they_must() {
    let sum = format!("%sum = {SUM}");
    let quad_sum = "%sum = call i32 @air.quad_sum.u.i32(i32 1)";
    assert_eq!(sees_all(32, ""), [None; 32]);
    assert_eq!(sees_all(32, &sum), [Some(1); 32]);
    assert_eq!(sees_all(32, "call void @air.simdgroup.barrier(i32 0, i32 1)"), [Some(1); 32]);
    assert_eq!(sees_all(64, &sum), [None; 64]);
    assert_eq!(sees_all(64, "call void @air.wg.barrier(i32 0, i32 1)"), [Some(1); 64]);
    assert_eq!(sees_all(4, quad_sum), [Some(1); 4]);
    assert_eq!(sees_all(8, quad_sum), [None; 8]);
}

#[test]
fn lanes_drift_in_the_largest_threadgroup() {
    let body = format!(
        "%ticket = {TICKET}
         %count = {COUNT}
         %alone = icmp ult i32 %count, 32
         %x = zext i1 %alone to i32
         store i32 %x, ptr addrspace(1) %to"
    );
    assert_eq!(words(&kernel(1024, 1024, &body), 1), [None; 1024]);
}

#[test]
fn a_simd_operation_has_the_same_lanes_however_they_drift() {
    let callee = format!(
        "define i32 @count_if(i1 %joins) {{
         entry:
           br i1 %joins, label %count, label %skip
         count:
           %lanes = {SUM}
           ret i32 %lanes
         skip:
           ret i32 0
         }}"
    );
    // Nested loops whose lengths differ by lane. Which lanes count themselves changes with each iteration.
    let body = format!(
        "%rounds = urem i32 %id, 3
         %steps = urem i32 %id, 5
         br label %outer
         outer:
         %i = phi i32 [0, %entry], [%i.next, %latch]
         %a = phi i32 [0, %entry], [%e, %latch]
         br label %inner
         inner:
         %j = phi i32 [0, %outer], [%j.next, %inner]
         %b = phi i32 [%a, %outer], [%d, %inner]
         %ij = add i32 %i, %j
         %mixed = add i32 %ij, %id
         %phase = urem i32 %mixed, 4
         %joins = icmp eq i32 %phase, 0
         %lanes = call i32 @count_if(i1 %joins)
         %c = mul i32 %b, 33
         %d = add i32 %c, %lanes
         %j.next = add i32 %j, 1
         %more = icmp ult i32 %j, %steps
         br i1 %more, label %inner, label %latch
         latch:
         %odd = trunc i32 %ij to i1
         %others = call i32 @count_if(i1 %odd)
         %e = add i32 %d, %others
         %i.next = add i32 %i, 1
         %again = icmp ult i32 %i, %rounds
         br i1 %again, label %outer, label %end
         end:
         %all = {SUM}
         %x = add i32 %e, %all
         store i32 %x, ptr addrspace(1) %to"
    );
    let run = |first: &str| Kernel::with(40, &format!("{first}\n {body}"), &callee).words(&[0]);
    let lockstep: Vec<_> = run("").output().into_iter().map(Some).collect();

    // A branch on a ticket leaves the whole result to the schedules.
    let branch = format!(
        "%ticket = {TICKET}
        %valid = icmp ult i32 %ticket, 40
        call i32 @count_if(i1 %valid)"
    );
    let drifting = run(&branch);
    assert_eq!(words(&drifting, 1), lockstep);
    let outcome = drifting.run().unwrap();
    assert_eq!(outcome.schedules(), 32);
    assert_eq!(outcome.usage().loop_iterations, run("").run().unwrap().usage().loop_iterations);
}
