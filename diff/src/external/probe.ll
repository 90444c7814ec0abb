target triple = "air64-apple-macosx14.0.0"

define void @probe(ptr addrspace(1) %0) {
  store i32 1, ptr addrspace(1) %0, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @probe, !1, !2}
!1 = !{}
!2 = !{!3}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
