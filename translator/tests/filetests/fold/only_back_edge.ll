; A loop with a simd operation goes as a whole when its only back edge is never taken.

declare i32 @air.simd_sum.u.i32(i32)

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  br label %loop
loop:
  %x = call i32 @air.simd_sum.u.i32(i32 %id)
  br i1 false, label %loop, label %done
done:
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
