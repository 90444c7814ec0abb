; A byte is a word with zeros above it. Its sum is masked, and a signed operation extends it first.

define void @k(ptr addrspace(1) %out, i32 %id) {
  %x = load i8, ptr addrspace(1) %out
  %y = add i8 %x, 100
  %z = ashr i8 %y, 1
  store i8 %z, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
