; The low bits of the address of a buffer that is never accessed are those of its binding offset.
target triple = "air64_v27-apple-macosx15.0.0"

define void @alignment_of_unaccessed_buffer(ptr addrspace(1) %out, ptr addrspace(1) %other, i32 %id) {
  %p = getelementptr i8, ptr addrspace(1) %other, i32 %id
  %bits = ptrtoint ptr addrspace(1) %p to i32
  %v = and i32 %bits, 15
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %v, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @alignment_of_unaccessed_buffer, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
