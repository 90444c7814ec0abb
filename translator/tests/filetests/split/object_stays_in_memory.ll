; An object with an access at an unknown index stays in memory, so cutting its fill would gain nothing.

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @k(ptr addrspace(1) %out, i32 %id) {
  %slot = alloca [4 x i32]
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 16, i1 false)
  %at = getelementptr i32, ptr %slot, i32 %id
  %x = load i32, ptr %at
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
