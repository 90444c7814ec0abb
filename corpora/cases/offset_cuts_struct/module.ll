; Bound at offset 4, the structs of 8 bytes do not line up with any descriptor, so `typed` cannot serve the launch.

define void @offset_cuts_struct(ptr addrspace(1) %items, i32 %t) {
  %p = getelementptr inbounds { i32, i16 }, ptr addrspace(1) %items, i32 %t, i32 0
  %q = getelementptr inbounds { i32, i16 }, ptr addrspace(1) %items, i32 %t, i32 1
  %x = load i16, ptr addrspace(1) %q
  %y = zext i16 %x to i32
  store i32 %y, ptr addrspace(1) %p
  ret void
}
!air.kernel = !{!0}
!0 = !{ptr @offset_cuts_struct, !1, !2}
!1 = !{}
!2 = !{!3, !4}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.struct_type_info", !5, !"air.arg_type_size", i32 8, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"Item", !"air.arg_name", !"items"}
!4 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"t"}
!5 = !{i32 0, i32 4, i32 0, !"uint", !"wide", i32 4, i32 2, i32 0, !"ushort", !"narrow"}
