; Clearing the variable is hundreds of times the work of the kernel itself.
target triple = "air64_v26-apple-macosx14.0.0"

@totals = internal addrspace(3) global [2048 x i32] zeroinitializer, align 4

define void @one_thread_clears_much(ptr addrspace(1) %out, i32 %id) {
  %back = sub i32 2047, %id
  %own = getelementptr inbounds i32, ptr addrspace(3) @totals, i32 %back
  %before = load i32, ptr addrspace(3) %own, align 4
  %step = add i32 %id, 1
  %after = add i32 %before, %step
  store i32 %after, ptr addrspace(3) %own, align 4
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %after, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @one_thread_clears_much, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!2 = !{i32 1, !"air.thread_position_in_grid"}
