; A small function unrolls a loop over a private array, so that the array can be promoted. The test is in the header, so
; the last trip has no body.

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %array = alloca [2 x i32]
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i32 %i, 2
  br i1 %inside, label %body, label %done
body:
  %at = getelementptr i32, ptr %array, i32 %i
  store i32 %id, ptr %at
  %next = add i32 %i, 1
  br label %header
done:
  %x = load i32, ptr %array
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
