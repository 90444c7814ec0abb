; Metal's own functions have no wide form, so the call is refused by its name.

define void @k(ptr addrspace(1) %data) {
  %x = load i128, ptr addrspace(1) %data
  %high = call i128 @air.mul_hi.u.i128(i128 %x, i128 %x)
  store i128 %high, ptr addrspace(1) %data
  ret void
}

declare i128 @air.mul_hi.u.i128(i128, i128)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
