; A load of two elements from the middle of a vector becomes a shuffle.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %slot = alloca <4 x float>
  %middle = getelementptr float, ptr %slot, i64 1
  %whole = load <4 x float>, ptr addrspace(1) %out
  store <4 x float> %whole, ptr %slot
  %x = load <2 x float>, ptr %middle, align 4
  store <2 x float> %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
