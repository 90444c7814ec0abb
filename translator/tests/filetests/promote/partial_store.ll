; A store to half of an i64 makes the cell a vector of two words, and keeps the other half.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %union = alloca i64
  %high = getelementptr i8, ptr %union, i64 4
  %whole = load i64, ptr addrspace(1) %out
  store i64 %whole, ptr %union
  store float 1.0, ptr %high
  %x = load i64, ptr %union
  store i64 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
