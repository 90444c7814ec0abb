; The bytes of a vector become its elements in order, without the padding that follows three of them.
; options: --constant 2=4,5,6

@size.MTL_FC_INIT_2_Dv3_j = internal addrspace(2) externally_initialized constant <3 x i32> undef, section "air.fc_initializer"

define void @k(ptr addrspace(1) %out, i32 %id) {
  %a = load <3 x i32>, ptr addrspace(2) @size.MTL_FC_INIT_2_Dv3_j
  store <3 x i32> %a, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
