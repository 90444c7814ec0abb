//! Lockstep, calls, grids and fuel.

use airdiff_interp::{BadLaunch, Cause, FaultKind, Stop, Unsupported};

use crate::kernel::{Kernel, UNTOUCHED};

const COUNT_LANES: &str = "%n = call i32 @air.simd_sum.u.i32(i32 1)\n store i32 %n, ptr addrspace(1) %to";

#[test]
fn a_block_that_two_branches_share_runs_once() {
    let body = format!(
        "%p = icmp eq i32 %id, 0
         br i1 %p, label %shared, label %second
       second:
         %q = icmp ult i32 %id, 3
         br i1 %q, label %shared, label %end
       shared:
         {COUNT_LANES}
         br label %end
       end:"
    );
    assert_eq!(Kernel::new(4, &body).output(), [3, 3, 3, UNTOUCHED]);
}

#[test]
fn lanes_that_continue_a_loop_wait_for_the_rest_of_the_iteration() {
    let body = "br label %head
       head:
         %i = phi i32 [0, %entry], [%next, %head], [%next, %detour]
         %seen = phi i32 [0, %entry], [%sum, %head], [%sum, %detour]
         %n = call i32 @air.simd_sum.u.i32(i32 1)
         %sum = add i32 %seen, %n
         %next = add i32 %i, 1
         %skips = icmp ult i32 %i, %id
         br i1 %skips, label %head, label %detour
       detour:
         %more = icmp ult i32 %next, 2
         br i1 %more, label %head, label %end
       end:
         store i32 %sum, ptr addrspace(1) %to";
    let kernel = Kernel::new(4, body);
    assert_eq!(kernel.output(), [8, 8, 10, 11]);
    assert_eq!(kernel.run().unwrap().usage().loop_iterations, 4);
}

#[test]
fn simdgroups_follow_the_width_and_the_real_size_of_an_edge_threadgroup() {
    let mut kernel = Kernel::new(70, COUNT_LANES);
    assert_eq!(kernel.output()[62..], [32, 32, 6, 6, 6, 6, 6, 6]);
    kernel.settings.simd_width = 4;
    assert_eq!(kernel.output()[62..], [4, 4, 4, 4, 4, 4, 2, 2]);
}

#[test]
fn each_depth_of_a_recursion_has_its_own_variables() {
    let triangle = "define i32 @triangle(i32 %n) {
          %kept = alloca i32
          store i32 %n, ptr %kept
          %done = icmp eq i32 %n, 0
          br i1 %done, label %zero, label %more
        zero:
          ret i32 0
        more:
          %less = sub i32 %n, 1
          %rest = call i32 @triangle(i32 %less)
          %again = load i32, ptr %kept
          %sum = add i32 %rest, %again
          ret i32 %sum
        }";
    let body = "%sum = call i32 @triangle(i32 %id)\n store i32 %sum, ptr addrspace(1) %to";
    let kernel = Kernel::with(5, body, triangle);
    assert_eq!(kernel.output(), [0, 1, 3, 6, 10]);
    let coverage = kernel.run().unwrap().coverage().clone();
    assert_eq!(coverage.run(), 4);
    assert_eq!(coverage.blocks(), 4);
    assert!(matches!(Kernel::with(18, body, triangle).run(), Err(Stop::Unsupported(Unsupported::Limit { .. }))));
}

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    let mut kernel = Kernel::new(1, "br label %spin\n spin:\n br label %spin\n end:");
    kernel.settings.fuel = 10_000;
    assert_eq!(kernel.run().err(), Some(Stop::OutOfFuel));
}

#[test]
fn a_branch_on_an_undefined_value_names_its_cause_and_place() {
    let body = "%x = udiv i32 1, %id\n %p = icmp eq i32 %x, 0\n br i1 %p, label %end, label %end\n end:";
    let kernel = Kernel::new(2, body);
    assert_eq!(kernel.fault(), FaultKind::Branch(Cause::DivisionByZero));
    assert_eq!(
        kernel.run().unwrap_err().to_string(),
        "undefined behaviour: a branch depends on a division by zero, in @kernel, block 0, instruction 5"
    );
}

#[test]
fn a_threadgroup_that_metal_rejects_is_a_bad_launch() {
    for size in [[0, 1, 1], [1025, 1, 1], [u32::MAX; 3]] {
        let mut kernel = Kernel::new(1, "");
        kernel.launch.threads_per_threadgroup = size;
        assert_eq!(kernel.run().err(), Some(BadLaunch::ThreadgroupSize { size, limit: 1024 }.into()));
    }
}
