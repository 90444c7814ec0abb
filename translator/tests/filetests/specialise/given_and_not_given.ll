; A constant that is given gets its value as its initialiser. The other stays undefined, for the pipeline to give.
; options: --constant 0=7

@given.MTL_FC_INIT_0_j = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"
@open.MTL_FC_INIT_1_j = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"

define void @k(ptr addrspace(1) %out, i32 %id) {
  %a = load i32, ptr addrspace(2) @given.MTL_FC_INIT_0_j
  %b = load i32, ptr addrspace(2) @open.MTL_FC_INIT_1_j
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
