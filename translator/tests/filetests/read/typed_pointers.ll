; Text from before LLVM 15 has typed pointers. They become opaque, and nothing else is touched.

define void @k(i32 addrspace(1)* %out, i32 %id) {
  %at = getelementptr i32, i32 addrspace(1)* %out, i32 %id
  %sum = add i32 1, 2
  store i32 %sum, i32 addrspace(1)* %at, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{void (i32 addrspace(1)*, i32)* @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
