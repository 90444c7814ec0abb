; An index times a stride of 24 wraps around to an offset that is no multiple of 24.
target triple = "air64_v27-apple-macosx15.0.0"

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %xp = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %xp, align 4
  %x64 = zext i32 %x to i64
  %s = alloca [6 x i64], align 8
  %l0 = alloca i32, align 4
  %l1 = alloca i32, align 4
  store i32 7, ptr %l0
  store i32 9, ptr %l1
  store ptr %l0, ptr %s
  %s1 = getelementptr inbounds i64, ptr %s, i32 1
  store ptr %l1, ptr %s1
  %i = mul i64 %x64, -6148914691236517205
  %q = getelementptr [3 x i64], ptr %s, i64 %i
  %p = load ptr, ptr %q, align 8
  %r = load i32, ptr %p, align 4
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
