; Hints are dropped. A constant expression becomes instructions in the entry block, which all its uses share.

@tile = internal addrspace(3) global [4 x i32] undef, align 4

declare void @llvm.assume(i1)

define void @k(ptr addrspace(1) %out, i32 %id) {
  %small = icmp ult i32 %id, 8
  call void @llvm.assume(i1 %small)
  store i32 %id, ptr addrspace(3) getelementptr ([4 x i32], ptr addrspace(3) @tile, i64 0, i64 2)
  %x = load i32, ptr addrspace(3) getelementptr ([4 x i32], ptr addrspace(3) @tile, i64 0, i64 2)
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
