; A pointer that may be null is advanced by a whole address.
target triple = "air64_v27-apple-macosx15.0.0"

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %xp = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %xp, align 4
  %c = icmp ne i32 %x, 0
  %b1 = getelementptr inbounds i64, ptr addrspace(1) %b, i32 1
  %abs = load i64, ptr addrspace(1) %b1, align 8
  %ai = ptrtoint ptr addrspace(1) %a to i64
  %bi = select i1 %c, i64 0, i64 %ai
  %base = inttoptr i64 %bi to ptr addrspace(1)
  %off = select i1 %c, i64 %abs, i64 8
  %p = getelementptr i8, ptr addrspace(1) %base, i64 %off
  %r = load i32, ptr addrspace(1) %p, align 4
  %outp = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %outp, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1}
!4 = !{i32 3, !"air.buffer", !"air.location_index", i32 3, i32 1, !"air.read_write", !"air.address_space", i32 1}
!5 = !{i32 4, !"air.thread_position_in_grid"}
