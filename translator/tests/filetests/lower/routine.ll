; Without the device's conversions, a half goes through a routine, which is built once.
; options: --profile minimal

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load <2 x half>, ptr addrspace(1) %out, align 4
  %y = fpext <2 x half> %x to <2 x float>
  store <2 x float> %y, ptr addrspace(1) %out, align 8
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
