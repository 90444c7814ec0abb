; `noalias` is about accesses, so these two may be the same memory all the same.

define void @k(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b, i32 %id) {
  %same = icmp eq ptr addrspace(1) %a, %b
  %x = zext i1 %same to i32
  store i32 %x, ptr addrspace(1) %a, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
