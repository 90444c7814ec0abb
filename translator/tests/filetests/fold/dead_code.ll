; An unused load goes, and so does a cycle of unused values. An unused atomic stays for its effect.

declare i32 @air.atomic.global.add.u.i32(ptr addrspace(1), i32, i32, i32, i1)

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %unused = load i32, ptr addrspace(1) %out
  br label %loop
loop:
  %count = phi i32 [ %unused, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %old = call i32 @air.atomic.global.add.u.i32(ptr addrspace(1) %out, i32 1, i32 0, i32 2, i1 true)
  %again = icmp eq i32 %id, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
