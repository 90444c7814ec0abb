; The digits that are known to be zero take no instruction.

define void @k(ptr addrspace(1) %data) {
  %x = load i64, ptr addrspace(1) %data
  %wide = zext i64 %x to i65
  %product = mul i65 %wide, 3
  %half = lshr i65 %product, 1
  %low = trunc i65 %half to i64
  store i64 %low, ptr addrspace(1) %data
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
