; A sum over 128 threads by halving, with a barrier in a loop. Every step reads what other simdgroups wrote.
target triple = "air64_v26-apple-macosx14.0.0"

@partial = internal addrspace(3) global [128 x i32] undef, align 4

define void @wide_barrier(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id, i32 %local) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  %own = getelementptr inbounds [128 x i32], ptr addrspace(3) @partial, i32 0, i32 %local
  store i32 %x, ptr addrspace(3) %own, align 4
  br label %loop

loop:
  %stride = phi i32 [ 64, %entry ], [ %stride.next, %latch ]
  call void @air.wg.barrier(i32 2, i32 1)
  %adds = icmp ult i32 %local, %stride
  br i1 %adds, label %add, label %latch

add:
  %other = getelementptr inbounds i32, ptr addrspace(3) %own, i32 %stride
  %left = load i32, ptr addrspace(3) %own, align 4
  %right = load i32, ptr addrspace(3) %other, align 4
  %sum = add i32 %left, %right
  store i32 %sum, ptr addrspace(3) %own, align 4
  br label %latch

latch:
  %stride.next = lshr i32 %stride, 1
  %more = icmp ne i32 %stride.next, 0
  br i1 %more, label %loop, label %done

done:
  call void @air.wg.barrier(i32 2, i32 1)
  %total = load i32, ptr addrspace(3) @partial, align 4
  %rest = sub i32 %total, %x
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %rest, ptr addrspace(1) %to, align 4
  ret void
}

declare void @air.wg.barrier(i32, i32)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @wide_barrier, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6, !7}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!7 = !{i32 3, !"air.thread_index_in_threadgroup", !"air.arg_type_name", !"uint", !"air.arg_name", !"local"}
