; A member is found behind the insertions at other places, but not behind one at an unknown index.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %a = insertvalue { i32, [2 x i32] } zeroinitializer, i32 %id, 1, 0
  %b = insertvalue { i32, [2 x i32] } %a, i32 5, 0
  %inserted = extractvalue { i32, [2 x i32] } %b, 1, 0
  store i32 %inserted, ptr addrspace(1) %out
  %zero = extractvalue { i32, [2 x i32] } %b, 1, 1
  store i32 %zero, ptr addrspace(1) %out
  %v = insertelement <2 x i32> <i32 1, i32 2>, i32 9, i32 %id
  %unknown = extractelement <2 x i32> %v, i32 0
  store i32 %unknown, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
