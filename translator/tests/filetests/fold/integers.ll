; Integer arithmetic wraps at its own width, and signed operations see the sign at that width.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %wrapped = add i8 200, 100
  %negative = sub i8 %wrapped, 50
  %halved = ashr i8 %negative, 1
  %wide = sext i8 %halved to i32
  %below = icmp slt i32 %wide, 0
  %x = select i1 %below, i32 %wide, i32 %id
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
