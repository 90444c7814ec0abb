; An emulated simd operation is long, so its loop stays.
; options: --tier simd=emulated

declare i32 @air.simd_sum.u.i32(i32)

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %x = load i32, ptr addrspace(1) %at
  %total = call i32 @air.simd_sum.u.i32(i32 %x)
  store i32 %total, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
