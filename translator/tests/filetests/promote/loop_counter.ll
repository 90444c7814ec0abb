; A variable that a loop changes gets a phi in the header.

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %counter = alloca i32
  store i32 0, ptr %counter
  br label %loop
loop:
  %i = load i32, ptr %counter
  %next = add i32 %i, 1
  store i32 %next, ptr %counter
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %done
done:
  %x = load i32, ptr %counter
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
