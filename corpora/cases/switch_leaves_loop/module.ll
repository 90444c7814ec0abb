; A switch on the digits of x: one case leaves the loop, one continues it, and one falls through.
target triple = "air64_v26-apple-macosx14.0.0"

define void @switch_leaves_loop(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %sum = phi i32 [ 1, %entry ], [ %sum.next, %latch ]
  %shift = shl i32 %i, 1
  %shifted = lshr i32 %x, %shift
  %digit = and i32 %shifted, 3
  switch i32 %digit, label %latch [
    i32 1, label %triple
    i32 2, label %increase
    i32 3, label %done
  ]

triple:
  %tripled = mul i32 %sum, 3
  br label %increase

increase:
  %before = phi i32 [ %sum, %loop ], [ %tripled, %triple ]
  %increased = add i32 %before, 5
  br label %latch

latch:
  %sum.next = phi i32 [ %sum, %loop ], [ %increased, %increase ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %loop, label %done

done:
  %total = phi i32 [ %sum, %loop ], [ %sum.next, %latch ]
  %steps = phi i32 [ %i, %loop ], [ 9, %latch ]
  %scaled = mul i32 %total, 10
  %result = add i32 %scaled, %steps
  store i32 %result, ptr addrspace(1) %to, align 4
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @switch_leaves_loop, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
