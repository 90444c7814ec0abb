; A constant table holds the addresses of two others as integers.
target triple = "air64_v27-apple-macosx15.0.0"

@x = internal addrspace(2) constant [2 x i32] [i32 10, i32 11], align 4
@y = internal addrspace(2) constant [2 x i32] [i32 20, i32 21], align 4
@table = internal addrspace(2) constant [3 x i64] [i64 ptrtoint (ptr addrspace(2) @y to i64), i64 ptrtoint (ptr addrspace(2) @x to i64), i64 add (i64 ptrtoint (ptr addrspace(2) @y to i64), i64 4)], align 8

define void @addresses_in_an_initialiser(ptr addrspace(1) %out, i32 %id) {
  %at = getelementptr inbounds i64, ptr addrspace(2) @table, i32 %id
  %bits = load i64, ptr addrspace(2) %at, align 8
  %p = inttoptr i64 %bits to ptr addrspace(2)
  %v = load i32, ptr addrspace(2) %p, align 4
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %v, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @addresses_in_an_initialiser, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
