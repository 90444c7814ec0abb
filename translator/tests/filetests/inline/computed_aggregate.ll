; LLVM has folded the halves of an address into a constant vector, and that into a struct.
target triple = "air64_v27-apple-macosx15.0.0"

@table = internal addrspace(2) constant [4 x i32] [i32 10, i32 20, i32 30, i32 40], align 4

define void @k(ptr addrspace(1) %out, i32 %id) {
  %cell = alloca { <2 x i32>, i32 }, align 8
  store { <2 x i32>, i32 } { <2 x i32> <i32 ptrtoint (ptr addrspace(2) @table to i32), i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr addrspace(2) @table to i64) to <2 x i32>), i32 1)>, i32 7 }, ptr %cell, align 8
  %start = load ptr addrspace(2), ptr %cell, align 8
  %extra.at = getelementptr i8, ptr %cell, i64 8
  %extra = load i32, ptr %extra.at, align 4
  %from = getelementptr i32, ptr addrspace(2) %start, i32 %id
  %value = load i32, ptr addrspace(2) %from, align 4
  %sum = add i32 %value, %extra
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
