; Threads that pass more fences than others still finish.
target triple = "air64_v28-apple-macosx26.0.0"

define void @fence_in_loop(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %count = load i32, ptr addrspace(1) %from, align 4
  br label %loop

loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 1, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  call void @air.atomic.fence(i32 1, i32 5, i32 2)
  %next = add i32 %step, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %more, ptr addrspace(1) %to, align 4
  ret void
}

declare void @air.atomic.fence(i32, i32, i32)

!air.kernel = !{!0}

!0 = !{ptr @fence_in_loop, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
