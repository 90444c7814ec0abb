; A variable that only a helper names is cleared. One that nothing names is not.

@used = internal addrspace(3) global [4 x i32] zeroinitializer, align 4
@unused = internal addrspace(3) global [8 x i32] zeroinitializer, align 4

define internal i32 @first() {
  %x = load i32, ptr addrspace(3) @used
  ret i32 %x
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = call i32 @first()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
