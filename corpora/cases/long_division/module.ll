; Each thread replaces two 64-bit numbers with their quotient and remainder, unsigned and then signed.
define void @long_division(ptr addrspace(1) %b, i32 %t) {
  %p = getelementptr [4 x i64], ptr addrspace(1) %b, i32 %t
  %p1 = getelementptr i64, ptr addrspace(1) %p, i32 1
  %p2 = getelementptr i64, ptr addrspace(1) %p, i32 2
  %p3 = getelementptr i64, ptr addrspace(1) %p, i32 3
  %x = load i64, ptr addrspace(1) %p
  %y = load i64, ptr addrspace(1) %p1
  %a = udiv i64 %x, %y
  %c = urem i64 %x, %y
  %d = sdiv i64 %x, %y
  %e = srem i64 %x, %y
  store i64 %a, ptr addrspace(1) %p
  store i64 %c, ptr addrspace(1) %p1
  store i64 %d, ptr addrspace(1) %p2
  store i64 %e, ptr addrspace(1) %p3
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @long_division, !1, !2}
!1 = !{}
!2 = !{!3, !4}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!4 = !{i32 1, !"air.thread_position_in_grid"}
