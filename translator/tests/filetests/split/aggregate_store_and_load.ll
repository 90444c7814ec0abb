; An aggregate is stored and loaded by its members, with the alignment that each offset leaves. The accesses of the
; buffer stay whole.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %slot = alloca { i32, [2 x i16] }, align 8
  %value = load { i32, [2 x i16] }, ptr addrspace(1) %out
  store { i32, [2 x i16] } %value, ptr %slot, align 8
  %copy = load { i32, [2 x i16] }, ptr %slot, align 8
  store { i32, [2 x i16] } %copy, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
