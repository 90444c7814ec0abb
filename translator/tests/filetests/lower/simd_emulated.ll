; Without subgroups, the lanes put their values in the exchange area, and each adds them up.
; options: --local 64 --tier simd=emulated

define void @k(ptr addrspace(1) %out, i32 %id) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %sum = call i32 @air.simd_sum.u.i32(i32 %id)
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

declare i32 @air.simd_sum.u.i32(i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
