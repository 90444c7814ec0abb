; A simd sum in the block that breaks out of a loop. That block is outside the loop, so lanes that break in
; different iterations meet there. The sum inside the loop covers only the lanes that are still in it.
target triple = "air64_v26-apple-macosx14.0.0"

define void @simd_in_break(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %seen = phi i32 [ 0, %entry ], [ %seen.next, %latch ]
  %leaves = icmp eq i32 %i, %x
  br i1 %leaves, label %break, label %latch

break:
  %ids = call i32 @air.simd_sum.u.i32(i32 %id)
  %scaled = mul i32 %ids, 1000
  %both = add i32 %scaled, %seen
  br label %done

latch:
  %left = call i32 @air.simd_sum.u.i32(i32 1)
  %seen.next = add i32 %seen, %left
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %loop, label %done

done:
  %result = phi i32 [ %both, %break ], [ %seen.next, %latch ]
  store i32 %result, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @air.simd_sum.u.i32(i32)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @simd_in_break, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
