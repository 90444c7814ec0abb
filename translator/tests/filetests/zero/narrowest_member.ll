; The stores are as wide as the narrowest scalar of the variable, and cover its padding too.

@tile = internal addrspace(3) global [3 x { i32, i16 }] zeroinitializer, align 4

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load i32, ptr addrspace(3) @tile
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
