; An undefined input of a phi is taken to equal a parameter, but not an instruction, which may not dominate the phi.

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %first = icmp eq i32 %id, 0
  br i1 %first, label %then, label %join
then:
  %loaded = load i32, ptr addrspace(1) %out
  br label %join
join:
  %parameter = phi i32 [ undef, %entry ], [ %id, %then ]
  %instruction = phi i32 [ undef, %entry ], [ %loaded, %then ]
  %x = add i32 %parameter, %instruction
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
