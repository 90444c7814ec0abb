; Buffers are bound at offsets of 3 and 262 bytes, which no Vulkan descriptor has. Neighbouring loads invite merging.
target triple = "air64_v26-apple-macosx14.0.0"

define void @fine_buffer_offsets(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %first = shl i32 %id, 1
  %low.at = getelementptr inbounds i8, ptr addrspace(1) %in, i32 %first
  %high.at = getelementptr inbounds i8, ptr addrspace(1) %low.at, i32 1
  %low = load i8, ptr addrspace(1) %low.at, align 1
  %high = load i8, ptr addrspace(1) %high.at, align 1
  %low.wide = zext i8 %low to i16
  %high.wide = zext i8 %high to i16
  %product = mul i16 %low.wide, %high.wide
  %to = getelementptr inbounds i16, ptr addrspace(1) %out, i32 %id
  store i16 %product, ptr addrspace(1) %to, align 2
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @fine_buffer_offsets, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 1, !"air.arg_type_align_size", i32 1, !"air.arg_type_name", !"uchar", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 2, !"air.arg_type_align_size", i32 2, !"air.arg_type_name", !"ushort", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
