; An object stays in memory if it has an unknown index, if its address is stored, or if an access leaves it. Only
; %holder is promoted on this run.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %indexed = alloca [4 x i32]
  %escaping = alloca i32
  %overrun = alloca i16
  %holder = alloca ptr
  %at = getelementptr i32, ptr %indexed, i32 %id
  store i32 1, ptr %at
  store ptr %escaping, ptr %holder
  store i32 2, ptr %escaping
  store i32 3, ptr %overrun, align 2
  %pointer = load ptr, ptr %holder
  %x = load i32, ptr %pointer
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
