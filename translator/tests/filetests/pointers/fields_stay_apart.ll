; The index is at most 3, so the store to `counts` cannot reach the pointer beside it.

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
  %s = alloca { [4 x i32], ptr addrspace(1) }, align 8
  %field = getelementptr inbounds i8, ptr %s, i64 16
  store ptr addrspace(1) %a, ptr %field, align 8
  %i = and i32 %id, 3
  %count = getelementptr inbounds i32, ptr %s, i32 %i
  store i32 %id, ptr %count, align 4
  %p = load ptr addrspace(1), ptr %field, align 8
  store i32 7, ptr addrspace(1) %p, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
