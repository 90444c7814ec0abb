; Without a convergent operation it does not matter which lanes meet, so a block may leave its loop.

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mine = icmp eq i32 %turn, %id
  br i1 %mine, label %work, label %latch
work:
  %x = mul i32 %id, 3
  store i32 %x, ptr addrspace(1) %out
  br i1 true, label %done, label %latch
latch:
  %next = add i32 %turn, 1
  br label %loop
done:
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
