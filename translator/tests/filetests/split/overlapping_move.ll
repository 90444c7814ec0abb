; The ranges of a memmove overlap, so every load comes before the first store.

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @k(ptr addrspace(1) %out, i32 %id) {
  %slot = alloca [3 x i32]
  %second = getelementptr i32, ptr %slot, i64 1
  store i32 %id, ptr %slot
  store i32 7, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %second, ptr align 4 %slot, i64 8, i1 false)
  %x = load i64, ptr %second, align 4
  store i64 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
