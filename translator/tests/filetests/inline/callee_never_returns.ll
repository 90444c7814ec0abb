; What follows a call that never returns becomes unreachable, and its phi has no value.
; options: --tier calls=inline

define internal i32 @stop() {
  unreachable
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = call i32 @stop()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
