; Threads write single bytes of one of two threadgroup arrays, through a helper, and read both back as words.
target triple = "air64_v26-apple-macosx14.0.0"

@even = internal addrspace(3) global [8 x i32] undef, align 4
@odd = internal addrspace(3) global [8 x i32] undef, align 4

define internal void @put(ptr addrspace(3) %bytes, i32 %index, i32 %value) {
  %at = getelementptr inbounds i8, ptr addrspace(3) %bytes, i32 %index
  %byte = trunc i32 %value to i8
  store i8 %byte, ptr addrspace(3) %at, align 1
  ret void
}

define void @threadgroup_views(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  %is.odd = trunc i32 %id to i1
  %written = select i1 %is.odd, ptr addrspace(3) @odd, ptr addrspace(3) @even
  %index = lshr i32 %id, 1
  call void @put(ptr addrspace(3) %written, i32 %index, i32 %x)
  call void @air.wg.barrier(i32 2, i32 1)
  %read = select i1 %is.odd, ptr addrspace(3) @even, ptr addrspace(3) @odd
  %word.index = and i32 %index, 7
  %word.at = getelementptr inbounds i32, ptr addrspace(3) %read, i32 %word.index
  %word = load i32, ptr addrspace(3) %word.at, align 4
  store i32 %word, ptr addrspace(1) %to, align 4
  ret void
}

declare void @air.wg.barrier(i32, i32)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @threadgroup_views, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
