; No device has an atomic operation on 128 bits.

define void @k(ptr addrspace(1) %data) {
  store atomic i128 1, ptr addrspace(1) %data monotonic, align 16
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
