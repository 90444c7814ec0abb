; A writable global of the constant address space is promoted like an alloca. What no store reaches comes from its
; initialiser.

@sizes = internal addrspace(2) global [2 x i32] [i32 3, i32 4]

define internal void @set_size() section "air.static_init" {
  store i32 5, ptr addrspace(2) @sizes
  ret void
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %a = load i32, ptr addrspace(2) @sizes
  %b = load i32, ptr addrspace(2) getelementptr (i32, ptr addrspace(2) @sizes, i64 1)
  %x = add i32 %a, %b
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
