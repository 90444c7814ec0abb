; A variable that one side of a branch stores gets a phi at the join. One that no block reads before storing it gets
; none.

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %variable = alloca i32
  %temporary = alloca i32
  store i32 1, ptr %variable
  %first = icmp eq i32 %id, 0
  br i1 %first, label %then, label %join
then:
  store i32 2, ptr %temporary
  %two = load i32, ptr %temporary
  store i32 %two, ptr %variable
  br label %join
join:
  %x = load i32, ptr %variable
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
