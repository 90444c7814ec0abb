; The distance between two addresses from the host leads from one buffer into another.
target triple = "air64_v27-apple-macosx15.0.0"

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %xp = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %xp, align 4
  %old = load i64, ptr addrspace(1) %b, align 8
  %b1 = getelementptr inbounds i64, ptr addrspace(1) %b, i32 1
  %new = load i64, ptr addrspace(1) %b1, align 8
  %d = sub i64 %new, %old
  %own = getelementptr inbounds i32, ptr addrspace(1) %a, i32 %x
  %ai = ptrtoint ptr addrspace(1) %own to i64
  %s = add i64 %ai, %d
  %p = inttoptr i64 %s to ptr addrspace(1)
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
