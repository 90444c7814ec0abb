//! Branches whose condition lies within an error bound.

use airdiff_interp::{Agreement, Cause, Knowledge, Stop};

use crate::kernel::{Kernel, UNTOUCHED};

/// `%p` tells whether exp of the thread's input is less than e. That is in doubt for 1, and expected to be false.
fn deciding(inputs: &[f32], lines: &str, more: &str) -> Kernel {
    let body = format!(
        "%x = load float, ptr addrspace(1) %from
         %e = call float @air.exp.f32(float %x)
         %p = fcmp olt float %e, 0x4005BF0A80000000
         {lines}"
    );
    Kernel::with(inputs.len() as u32, &body, more).floats(inputs)
}

fn passes(kernel: &Kernel, output: &[u32]) -> bool {
    !matches!(kernel.judge(output), Agreement::Mismatch(_))
}

fn is_unknowable(kernel: &Kernel) -> bool {
    matches!(kernel.run(), Err(Stop::Unknowable { cause: Cause::Rounding, .. }))
}

#[test]
fn a_value_is_bounded_by_both_ways_and_other_lanes_stay_exact() {
    let lines = "br i1 %p, label %less, label %end
      less:
        %twice = fmul float %e, 1.015625
        br label %end
      end:
        %y = phi float [%twice, %less], [2.75, %entry]
        store float %y, ptr addrspace(1) %to";
    let kernel = deciding(&[1.0, 2.0], lines, "");
    let admits = |y: [f32; 2]| passes(&kernel, &y.map(f32::to_bits));
    let product = std::f32::consts::E * 1.015625;
    assert_eq!(kernel.judge(&[2.75f32.to_bits(); 2]), Agreement::Match);
    assert!(admits([product, 2.75]));
    assert!(!admits([2.7499, 2.75]) && !admits([2.761, 2.75]) && !admits([2.75, product]));
}

#[test]
fn a_store_on_one_way_leaves_both_values_and_is_not_seen_on_the_other() {
    let lines = "store i32 256, ptr addrspace(1) %to
        br i1 %p, label %less, label %more
      more:
        store i32 257, ptr addrspace(1) %to
        br label %end
      less:
        %old = load i32, ptr addrspace(1) %to
        %new = add i32 %old, 3
        store i32 %new, ptr addrspace(1) %to
        br label %end
      end:";
    let kernel = deciding(&[1.0], lines, "");
    let admitted: Vec<u32> = (0..1024).filter(|&word| passes(&kernel, &[word])).collect();
    assert_eq!(admitted, [257, 259]);
}

#[test]
fn ways_may_call_and_return_early() {
    let helper = "define i32 @pick(i1 %p, ptr %local) {
          br i1 %p, label %one, label %two
        one:
          store i32 4, ptr %local
          ret i32 1
        two:
          ret i32 3
        }";
    let lines = "%v = alloca i32
        store i32 0, ptr %v
        br i1 %p, label %call, label %leave
      leave:
        store i32 1, ptr addrspace(1) %to
        ret void
      call:
        %picked = call i32 @pick(i1 %p, ptr %v)
        %stored = load i32, ptr %v
        %y = or i32 %picked, %stored
        store i32 %y, ptr addrspace(1) %to";
    let kernel = deciding(&[1.0], lines, helper);
    let admitted: Vec<u32> = (0..64).filter(|&word| passes(&kernel, &[word])).collect();
    assert_eq!(admitted, [1, 3, 5, 7]);
}

#[test]
fn a_loop_may_end_in_any_doubtful_iteration_and_its_lane_rejoins_the_others() {
    let lines = "br label %head
      head:
        %i = phi i32 [0, %entry], [%next, %latch]
        br i1 %p, label %end, label %latch
      latch:
        %next = add i32 %i, 1
        %again = icmp ult i32 %next, 4
        br i1 %again, label %head, label %end
      end:
        %lanes = call i32 @air.simd_sum.u.i32(i32 256)
        %y = or i32 %lanes, %i
        store i32 %y, ptr addrspace(1) %to";
    let kernel = deciding(&[0.0, 1.0, 2.0], lines, "");
    let admitted: Vec<u32> = (0..1024).filter(|&word| passes(&kernel, &[768, word, 771])).collect();
    assert_eq!(admitted, [768, 769, 770, 771]);
    assert!(!passes(&kernel, &[769, 771, 771]));
}

#[test]
fn a_switch_takes_only_the_cases_that_its_value_admits() {
    let lines = "%n = select i1 %p, i32 4, i32 5
        switch i32 %n, label %other [i32 4, label %four  i32 5, label %end  i32 6, label %other]
      other:
        unreachable
      four:
        br label %end
      end:
        %y = phi i32 [16, %entry], [48, %four]
        store i32 %y, ptr addrspace(1) %to";
    let kernel = deciding(&[1.0], lines, "");
    let admitted: Vec<u32> = (0..256).filter(|&word| passes(&kernel, &[word])).collect();
    assert_eq!(admitted, [16, 48]);
}

#[test]
fn no_bit_of_a_doubtful_pointer_is_known() {
    let lines = "br i1 %p, label %less, label %end
      less:
        br label %end
      end:
        %pointer = phi ptr addrspace(1) [%in, %entry], [%out, %less]
        %address = ptrtoint ptr addrspace(1) %pointer to i32
        store i32 %address, ptr addrspace(1) %to";
    assert_eq!(deciding(&[1.0], lines, "").knowledge(2), Knowledge::Unknown(Cause::Rounding));
}

#[test]
fn a_way_that_others_could_see_or_that_is_undefined_is_unknowable() {
    let on_one_way = |inputs: &[f32], line: &str| {
        deciding(inputs, &format!("br i1 %p, label %less, label %end\n less:\n {line}\n br label %end\n end:"), "")
    };
    for line in [
        "%sum = call i32 @air.simd_sum.u.i32(i32 1)",
        "call void @air.wg.barrier(i32 2, i32 1)",
        "%old = call i32 @air.atomic.global.add.u.i32(ptr addrspace(1) %to, i32 1, i32 0, i32 2, i1 true)",
        "store i32 1, ptr addrspace(1) null",
        "store i32 %id, ptr addrspace(1) %out",
        "br label %spin\n spin:\n br i1 true, label %spin, label %never\n never:",
    ] {
        assert!(is_unknowable(&on_one_way(&[1.0, 1.0], line)), "{line}");
        assert!(passes(&on_one_way(&[2.0, 2.0], line), &[UNTOUCHED; 2]), "{line}");
    }
}

#[test]
fn a_lane_that_may_rejoin_in_another_iteration_is_unknowable() {
    let lines = "br label %head
      head:
        %first = phi i1 [true, %entry], [false, %head], [false, %body]
        %skips = and i1 %first, %p
        br i1 %skips, label %head, label %body
      body:
        %lanes = call i32 @air.simd_sum.u.i32(i32 1)
        store i32 %lanes, ptr addrspace(1) %to
        br i1 %first, label %head, label %end
      end:";
    assert!(is_unknowable(&deciding(&[1.0, 2.0], lines, "")));
}
