; When calls are kept, a static initialiser is still inlined, before the body of the kernel.
; options: --tier calls=keep

@scale = internal addrspace(2) global i32 undef

define internal void @set_scale() section "air.static_init" {
  store i32 5, ptr addrspace(2) @scale
  ret void
}

define internal i32 @next(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %scale = load i32, ptr addrspace(2) @scale
  %x = call i32 @next(i32 %scale)
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
