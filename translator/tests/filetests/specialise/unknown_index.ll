; Like Metal, the pass ignores a value for an index that the function lacks.
; options: --constant 5=7

@open.MTL_FC_INIT_0_j = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"

define void @k(ptr addrspace(1) %out, i32 %id) {
  %a = load i32, ptr addrspace(2) @open.MTL_FC_INIT_0_j
  store i32 %a, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
