define void @k(ptr addrspace(1) %words, i32 %t) {
  %p = getelementptr i32, ptr addrspace(1) %words, i32 %t
  store i32 %t, ptr addrspace(1) %p
  ret void
}
!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!2 = !{i32 1, !"air.thread_position_in_grid"}
