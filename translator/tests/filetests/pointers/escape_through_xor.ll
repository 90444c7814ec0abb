; `xor` is not modelled. The pointer that comes of it may be in each array that went in, and not in the third.

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
  %x = alloca [2 x i32], align 4
  %y = alloca [3 x i32], align 4
  %z = alloca [4 x i32], align 4
  %in.z = getelementptr inbounds i32, ptr %z, i32 %id
  store i32 1, ptr %in.z, align 4
  %x.bits = ptrtoint ptr %x to i64
  %y.bits = ptrtoint ptr %y to i64
  %link = xor i64 %x.bits, %y.bits
  %back = xor i64 %link, %x.bits
  %p = inttoptr i64 %back to ptr
  store i32 2, ptr %p, align 4
  %v = load i32, ptr %z, align 4
  store i32 %v, ptr addrspace(1) %a, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
