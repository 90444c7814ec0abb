; A device may flush a denormal bound to zero, so a comparison with one proves nothing, and the recursion is refused.

define internal float @f(float %x) {
entry:
  %again = fcmp ole float %x, 0xB6A0000000000000
  br i1 %again, label %recurse, label %done
recurse:
  %y = fneg float %x
  %r = call float @f(float %y)
  ret float %r
done:
  ret float %x
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load float, ptr addrspace(1) %out
  %r = call float @f(float %x)
  store float %r, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
