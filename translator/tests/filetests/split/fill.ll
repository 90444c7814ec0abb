; A fill stores a constant of each type. No pointer constant has such bytes, so an integer stands for it.

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @k(ptr addrspace(1) %out, i32 %id) {
  %slot = alloca { float, <2 x i16>, ptr }
  call void @llvm.memset.p0.i64(ptr %slot, i8 64, i64 16, i1 false)
  %x = load i32, ptr %slot
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
