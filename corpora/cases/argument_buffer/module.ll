; Pointers in an argument buffer lead into buffers that no argument names.
; struct Arguments { device uint *sources[2]; device uint *out; uint factor; }
target triple = "air64_v26-apple-macosx14.0.0"

%Arguments = type { [2 x ptr addrspace(1)], ptr addrspace(1), i32 }

define void @argument_buffer(ptr addrspace(2) %arguments, i32 %id) {
  %which = and i32 %id, 1
  %source.at = getelementptr inbounds %Arguments, ptr addrspace(2) %arguments, i32 0, i32 0, i32 %which
  %out.at = getelementptr inbounds %Arguments, ptr addrspace(2) %arguments, i32 0, i32 1
  %factor.at = getelementptr inbounds %Arguments, ptr addrspace(2) %arguments, i32 0, i32 2
  %source = load ptr addrspace(1), ptr addrspace(2) %source.at, align 8
  %out = load ptr addrspace(1), ptr addrspace(2) %out.at, align 8
  %factor = load i32, ptr addrspace(2) %factor.at, align 8
  %from = getelementptr inbounds i32, ptr addrspace(1) %source, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  %product = mul i32 %x, %factor
  store i32 %product, ptr addrspace(1) %to, align 4
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @argument_buffer, !2, !3}
!2 = !{}
!3 = !{!4, !5}
!4 = !{i32 0, !"air.indirect_buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 2, !"air.struct_type_info", !6, !"air.arg_type_size", i32 32, !"air.arg_type_align_size", i32 8, !"air.arg_type_name", !"Arguments", !"air.arg_name", !"arguments"}
!5 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!6 = !{i32 0, i32 8, i32 2, !"uint", !"sources", !"air.indirect_argument", !7, i32 16, i32 8, i32 0, !"uint", !"out", !"air.indirect_argument", !8, i32 24, i32 4, i32 0, !"uint", !"factor", !"air.indirect_argument", i32 3}
!7 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"sources"}
!8 = !{i32 1, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
