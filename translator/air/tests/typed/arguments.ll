; The parameters of an entry point get their types from its metadata, which gets the keys that it lacks. A texture keeps
; its type through a select and a helper.

define void @k(ptr addrspace(1) noalias %colours, ptr addrspace(2) %params, ptr addrspace(3) %shared, ptr addrspace(2) %heap,
               ptr addrspace(1) %a, ptr addrspace(1) %b, [2 x ptr addrspace(1)] %pair, ptr %samplers, i32 %id) {
  %count = load i32, ptr addrspace(2) %params
  %is_first = icmp eq i32 %id, %count
  %chosen = select i1 %is_first, ptr addrspace(1) %a, ptr addrspace(1) %b
  %width = call i32 @width(ptr addrspace(1) %chosen)
  %second = extractvalue [2 x ptr addrspace(1)] %pair, 1
  %other = call i32 @width(ptr addrspace(1) %second)
  %narrow = trunc i32 %other to i16
  store i16 %narrow, ptr addrspace(3) %shared
  store i32 %width, ptr addrspace(1) %colours
  ret void
}

define i32 @width(ptr addrspace(1) %texture) {
  %width = call i32 @air.get_width_depth_2d(ptr addrspace(1) %texture)
  ret i32 %width
}

declare i32 @air.get_width_depth_2d(ptr addrspace(1))

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5, !6, !7, !8, !9}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"half4"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.struct_type_info", !10, !"air.arg_type_size", i32 96, !"air.arg_type_name", !"Params<int>"}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!4 = !{i32 3, !"air.indirect_buffer", !"air.location_index", i32 2, i32 1, !"air.read", !"air.struct_type_info", !11, !"air.arg_type_size", i32 16, !"air.arg_type_name", !"Heap"}
!5 = !{i32 4, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"depth2d<float, read>"}
!6 = !{i32 5, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.read", !"air.arg_type_name", !"depth2d<float, read>"}
!7 = !{i32 6, !"air.texture", !"air.location_index", i32 2, i32 2, !"air.read", !"air.arg_type_name", !"array<depth2d<float, read>, 2>"}
!8 = !{i32 7, !"air.sampler", !"air.location_index", i32 0, i32 3, !"air.arg_type_name", !"array<sampler, 3>"}
!9 = !{i32 8, !"air.thread_position_in_grid"}
!10 = !{i32 0, i32 4, i32 0, !"int", !"count", i32 8, i32 12, i32 2, !"packed_float3", !"corners", i32 32, i32 64, i32 0, !"float4x4", !"view"}
!11 = !{i32 0, i32 8, i32 0, !"texturecube<half, sample>", !"sky", !"air.indirect_argument", !12, i32 8, i32 8, i32 0, !"float", !"weights", !"air.indirect_argument", !13}
!12 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texturecube<half, sample>"}
!13 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"float"}
