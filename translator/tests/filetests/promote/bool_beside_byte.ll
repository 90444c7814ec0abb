; An i1 has too few bits to share a cell with a byte, so that cell stays in memory. The other cell of the object is
; promoted.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %slot = alloca { i8, i32 }
  %word = getelementptr i8, ptr %slot, i64 4
  store i1 true, ptr %slot
  store i32 %id, ptr %word
  %byte = load i8, ptr %slot
  store i8 %byte, ptr addrspace(1) %out
  %x = load i32, ptr %word
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
