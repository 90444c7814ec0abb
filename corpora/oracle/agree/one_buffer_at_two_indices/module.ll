; The output is the input, one word further on, so each load sees the store before it.
target triple = "air64_v27-apple-macosx15.0.0"

define void @one_buffer_at_two_indices(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %base = mul i32 %id, 8
  %index0 = add nuw i32 %base, 0
  %from0 = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %index0
  %x0 = load i32, ptr addrspace(1) %from0, align 4
  %y0 = mul i32 %x0, 3
  %to0 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index0
  store i32 %y0, ptr addrspace(1) %to0, align 4
  %index1 = add nuw i32 %base, 1
  %from1 = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %index1
  %x1 = load i32, ptr addrspace(1) %from1, align 4
  %y1 = mul i32 %x1, 3
  %to1 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index1
  store i32 %y1, ptr addrspace(1) %to1, align 4
  %index2 = add nuw i32 %base, 2
  %from2 = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %index2
  %x2 = load i32, ptr addrspace(1) %from2, align 4
  %y2 = mul i32 %x2, 3
  %to2 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index2
  store i32 %y2, ptr addrspace(1) %to2, align 4
  %index3 = add nuw i32 %base, 3
  %from3 = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %index3
  %x3 = load i32, ptr addrspace(1) %from3, align 4
  %y3 = mul i32 %x3, 3
  %to3 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index3
  store i32 %y3, ptr addrspace(1) %to3, align 4
  ret void
}

!air.kernel = !{!5}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!1 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!2 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!3 = !{}
!4 = !{!0, !1, !2}
!5 = !{ptr @one_buffer_at_two_indices, !3, !4}
