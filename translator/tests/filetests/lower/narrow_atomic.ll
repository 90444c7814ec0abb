; An atomic operation on a byte changes the word around it in a loop.

define void @k(ptr addrspace(1) %data) {
  %at = getelementptr i8, ptr addrspace(1) %data, i32 5
  %old = atomicrmw add ptr addrspace(1) %at, i8 3 monotonic
  store i8 %old, ptr addrspace(1) %data
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
