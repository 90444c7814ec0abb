; Each copy of a callee has an alloca of its own, and all of them stand in the entry block.
; options: --tier calls=inline

define internal i32 @through_memory(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  ret i32 %y
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = call i32 @through_memory(i32 %id)
  %y = call i32 @through_memory(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
