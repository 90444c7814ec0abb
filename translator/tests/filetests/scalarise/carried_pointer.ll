; An address that only changes limbs goes through no arithmetic.

define void @k(ptr addrspace(1) %data) {
  %address = ptrtoint ptr addrspace(1) %data to i128
  %high = shl i128 %address, 64
  %pair = or i128 %high, 7
  %swapped = call i128 @llvm.fshl.i128(i128 %pair, i128 %pair, i128 64)
  %pointer = inttoptr i128 %swapped to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %pointer
  ret void
}

declare i128 @llvm.fshl.i128(i128, i128, i128)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
