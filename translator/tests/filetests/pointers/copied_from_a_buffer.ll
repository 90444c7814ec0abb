; Bytes from a buffer may be any device address, even where a known pointer is stored too.

declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(2) %arguments, ptr addrspace(1) %unused, i32 %id) {
  %list = alloca [2 x ptr addrspace(1)], align 8
  call void @llvm.memcpy.p0.p2.i64(ptr align 8 %list, ptr addrspace(2) align 8 %arguments, i64 16, i1 false)
  store ptr addrspace(1) %a, ptr %list, align 8
  %at = getelementptr inbounds ptr addrspace(1), ptr %list, i32 %id
  %p = load ptr addrspace(1), ptr %at, align 8
  %v = load i32, ptr addrspace(1) %p, align 4
  store i32 %v, ptr addrspace(1) %b, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read", !"air.address_space", i32 2}
!4 = !{i32 3, !"air.buffer", !"air.location_index", i32 3, i32 1, !"air.read_write", !"air.address_space", i32 1}
!5 = !{i32 4, !"air.thread_position_in_grid"}
