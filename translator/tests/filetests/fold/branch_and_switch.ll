; A branch and a switch on constants become jumps. The phi that is left with one value decides the switch, and the
; blocks merge.

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  br i1 false, label %then, label %join
then:
  store i32 0, ptr addrspace(1) %out
  br label %join
join:
  %choice = phi i32 [ 2, %entry ], [ %id, %then ]
  switch i32 %choice, label %other [ i32 1, label %other i32 2, label %two ]
two:
  store i32 2, ptr addrspace(1) %out
  ret void
other:
  store i32 1, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
