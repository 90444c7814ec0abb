; A float could flush or quieten the bits of the integer, so their cell is an integer.

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
  %union = alloca float, align 4
  store float 1.0, ptr %union, align 4
  store i32 %id, ptr %union, align 4
  %x = load i32, ptr %union, align 4
  store i32 %x, ptr addrspace(1) %a, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
