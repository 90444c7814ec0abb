; A long `memmove` compares its pointers to choose a direction.

declare void @llvm.memmove.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id, i1 false)
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
