; A pointer that may be in two variables is an address, and the access tests which it is in.

@a = internal addrspace(3) global i32 undef
@b = internal addrspace(3) global i32 undef

define void @k(ptr addrspace(1) %out, i32 %id) {
  %c = icmp eq i32 %id, 0
  %p = select i1 %c, ptr addrspace(3) @a, ptr addrspace(3) @b
  store i32 1, ptr addrspace(3) %p
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
