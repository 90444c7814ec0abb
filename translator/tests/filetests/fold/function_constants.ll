; A function constant that is given is folded, and is known to be defined. The other may still be given, so nothing
; about it is folded.
; options: --constant 0=7

@given.MTL_FC_INIT_0_j = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"
@open.MTL_FC_INIT_1_j = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"

declare i1 @air.is_function_constant_defined(ptr addrspace(2))

define void @k(ptr addrspace(1) %out, i32 %id) {
  %a = load i32, ptr addrspace(2) @given.MTL_FC_INIT_0_j
  %b = load i32, ptr addrspace(2) @open.MTL_FC_INIT_1_j
  %has_a = call i1 @air.is_function_constant_defined(ptr addrspace(2) @given.MTL_FC_INIT_0_j)
  %has_b = call i1 @air.is_function_constant_defined(ptr addrspace(2) @open.MTL_FC_INIT_1_j)
  %first = select i1 %has_a, i32 %a, i32 0
  %x = select i1 %has_b, i32 %b, i32 %first
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
