; A neutral operand is dropped on either side only where the operation commutes: 0 - x stays.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %a = add i32 0, %id
  %b = mul i32 %a, 1
  %c = and i32 -1, %b
  %d = shl i32 %c, 0
  %e = sub i32 0, %d
  %zero = mul i32 %e, 0
  %x = or i32 %e, %zero
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
