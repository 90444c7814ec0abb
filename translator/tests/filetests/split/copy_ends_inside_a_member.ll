; A member that the copy covers only in part is copied as integers, up to the last byte and no further.

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)

define void @k(ptr addrspace(1) %out, i32 %id) {
  %slot = alloca [2 x float]
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %slot, ptr addrspace(1) align 4 %out, i64 7, i1 false)
  %x = load i32, ptr %slot
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
