; A variable that starts undefined needs neither stores nor a barrier.

@tile = internal addrspace(3) global [4 x i32] undef, align 4

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load i32, ptr addrspace(3) @tile
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
