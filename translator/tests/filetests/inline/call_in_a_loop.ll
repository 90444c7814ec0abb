; A call cuts its block in two, so the phi of the loop must name the second piece as its predecessor.
; options: --tier calls=inline

define internal i32 @next(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 @next(i32 %i)
  %again = icmp ult i32 %next, %id
  br i1 %again, label %loop, label %done
done:
  store i32 %next, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
