; A vector is its scalars, each with an access of its own. A shuffle takes no code.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load <2 x float>, ptr addrspace(1) %out, align 8
  %y = shufflevector <2 x float> %x, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %z = fadd <2 x float> %x, %y
  store <2 x float> %z, ptr addrspace(1) %out, align 8
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
