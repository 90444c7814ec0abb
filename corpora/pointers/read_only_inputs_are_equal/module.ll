; One buffer is bound to two `noalias` arguments that are only read, so they compare equal.
target triple = "air64_v27-apple-macosx15.0.0"

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) readonly "air-buffer-no-alias" %a, ptr addrspace(1) readonly "air-buffer-no-alias" %b, i32 %id) {
entry:
  %e = icmp eq ptr addrspace(1) %a, %b
  %r = zext i1 %e to i32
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
