; A division by zero, or of the least integer by -1, is undefined behaviour in Vulkan. So both divide by 1.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load i32, ptr addrspace(1) %out
  %y = srem i32 %x, %id
  store i32 %y, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
