; The false side of x >= 0 (unordered) knows that x is below zero. A call without a result that cannot run is removed.

define internal void @f(ptr addrspace(1) %out, float %x) {
entry:
  %in_range = fcmp uge float %x, 0.0
  br i1 %in_range, label %done, label %recurse
recurse:
  %y = fneg float %x
  call void @f(ptr addrspace(1) %out, float %y)
  ret void
done:
  store float %x, ptr addrspace(1) %out
  ret void
}

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load float, ptr addrspace(1) %out
  call void @f(ptr addrspace(1) %out, float %x)
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
