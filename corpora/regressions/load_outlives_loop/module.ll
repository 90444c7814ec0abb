; A value that is loaded in a loop is used after it, and the threads leave at different times.
target triple = "air64_v26-apple-macosx14.0.0"

define void @load_outlives_loop(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  br label %loop

loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %step
  %last = load i32, ptr addrspace(1) %cell, align 4
  %next = add i32 %step, 1
  %more = icmp ult i32 %step, %id
  br i1 %more, label %loop, label %done

done:
  store i32 %last, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @load_outlives_loop, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
