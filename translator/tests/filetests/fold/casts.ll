; A cast that undoes another is dropped. One that follows a loss of bits stays, as a pointer through 32 bits does.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %wide = zext i32 %id to i64
  %same = trunc i64 %wide to i32
  %address = ptrtoint ptr addrspace(1) %out to i64
  %pointer = inttoptr i64 %address to ptr addrspace(1)
  store i32 %same, ptr addrspace(1) %pointer
  %low = ptrtoint ptr addrspace(1) %out to i32
  %other = inttoptr i32 %low to ptr addrspace(1)
  %narrow = trunc i32 %id to i8
  %byte = zext i8 %narrow to i32
  store i32 %byte, ptr addrspace(1) %other
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
