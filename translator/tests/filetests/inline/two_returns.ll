; A call becomes a phi with a value for each return of the callee.
; options: --tier calls=inline

define internal i32 @magnitude(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %negate, label %keep
negate:
  %y = sub i32 0, %x
  ret i32 %y
keep:
  ret i32 %x
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = call i32 @magnitude(i32 %id)
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
