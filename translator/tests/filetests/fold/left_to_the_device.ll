; Float arithmetic, a division by zero and a shift by the whole width are not folded.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %sum = fadd float 1.0, 2.0
  store float %sum, ptr addrspace(1) %out
  %quotient = udiv i32 1, 0
  store i32 %quotient, ptr addrspace(1) %out
  %shifted = shl i32 1, 32
  store i32 %shifted, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
