; The copy is too long to follow word by word. Its cells move as they are, so the count does not spoil the pointer.

%Large = type { i64, ptr addrspace(1), [500 x i32] }

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
  %from = alloca %Large, align 8
  %to = alloca %Large, align 8
  store i64 7, ptr %from, align 8
  %field = getelementptr inbounds %Large, ptr %from, i32 0, i32 1
  store ptr addrspace(1) %b, ptr %field, align 8
  %i = and i32 %id, 255
  %written = getelementptr inbounds %Large, ptr %from, i32 0, i32 2, i32 %i
  store i32 %id, ptr %written, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 2016, i1 false)
  %read = getelementptr inbounds %Large, ptr %to, i32 0, i32 2, i32 %i
  %v = load i32, ptr %read, align 4
  %copied = getelementptr inbounds %Large, ptr %to, i32 0, i32 1
  %p = load ptr addrspace(1), ptr %copied, align 8
  store i32 %v, ptr addrspace(1) %p, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
