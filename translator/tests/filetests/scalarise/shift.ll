; A shift by a variable amount chooses among the limbs, and then moves bits.

define void @k(ptr addrspace(1) %data) {
  %x = load i128, ptr addrspace(1) %data
  %shifted = ashr i128 %x, %x
  store i128 %shifted, ptr addrspace(1) %data
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
