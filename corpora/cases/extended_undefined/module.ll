; The bits that `zext` adds are zeros, even if the operand is undefined.
target triple = "air64_v26-apple-macosx14.0.0"

define void @extended_undefined(ptr addrspace(1) %out) {
entry:
  %pair = insertelement <2 x i8> undef, i8 7, i32 0
  %words = zext <2 x i8> %pair to <2 x i32>
  store <2 x i32> %words, ptr addrspace(1) %out, align 8
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @extended_undefined, !1, !2}
!1 = !{}
!2 = !{!3}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"uint2", !"air.arg_name", !"out"}
