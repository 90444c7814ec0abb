; An integer becomes a pointer by being added to null, as clang writes `(char *)0 + n`.
target triple = "air64_v27-apple-macosx15.0.0"

define void @address_as_offset_from_null(ptr addrspace(1) %out, i32 %id) {
  %x = alloca [2 x i32], align 4
  %y = alloca [2 x i32], align 4
  store [2 x i32] [i32 10, i32 11], ptr %x, align 4
  store [2 x i32] [i32 20, i32 21], ptr %y, align 4
  %low = icmp ult i32 %id, 2
  %chosen = select i1 %low, ptr %x, ptr %y
  %bits = ptrtoint ptr %chosen to i64
  %base = getelementptr i8, ptr null, i64 %bits
  %i = and i32 %id, 1
  %p = getelementptr i32, ptr %base, i32 %i
  %v = load i32, ptr %p, align 4
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %v, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @address_as_offset_from_null, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
