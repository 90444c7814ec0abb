; The offsets of two overlapping accesses lie on either side of 2^31, and neither may move past the other.
target triple = "air64_v27-apple-macosx15.0.0"

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %xp = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %xp, align 4
  %s = alloca [2 x ptr addrspace(1)], align 8
  %x3 = add i32 %x, 3
  %g = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %x3
  %e = getelementptr inbounds ptr addrspace(1), ptr %s, i32 %x
  store ptr addrspace(1) %g, ptr %e
  %e2 = getelementptr inbounds ptr addrspace(1), ptr %s, i32 %id
  %p = load ptr addrspace(1), ptr %e2
  %pm = getelementptr inbounds i32, ptr addrspace(1) %p, i32 -1
  %p1 = getelementptr inbounds i32, ptr addrspace(1) %p, i32 1
  store i32 55, ptr addrspace(1) %p, align 4
  %w = load i64, ptr addrspace(1) %pm, align 8
  store i32 66, ptr addrspace(1) %p1, align 4
  %hi = lshr i64 %w, 32
  %r = trunc i64 %hi to i32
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
