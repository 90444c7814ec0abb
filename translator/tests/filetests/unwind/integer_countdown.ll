; Only the ranges of floats are followed, so a recursion that counts an integer down is refused.

define internal i32 @f(i32 %n) {
entry:
  %again = icmp ne i32 %n, 0
  br i1 %again, label %recurse, label %done
recurse:
  %m = sub i32 %n, 1
  %r = call i32 @f(i32 %m)
  ret i32 %r
done:
  ret i32 7
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %r = call i32 @f(i32 3)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
