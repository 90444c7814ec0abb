; A division by zero leaves the bytes beside its result alone, also when they are stored together.
target triple = "air64_v26-apple-macosx14.0.0"

define void @division_by_zero(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %x = load <4 x i8>, ptr addrspace(1) %in, align 4
  %from = getelementptr inbounds i8, ptr addrspace(1) %in, i32 4
  %y = load <4 x i8>, ptr addrspace(1) %from, align 4
  %quotient = udiv <4 x i8> %x, %y
  %remainder = urem <4 x i8> %x, %y
  store <4 x i8> %quotient, ptr addrspace(1) %out, align 4
  %to = getelementptr inbounds i8, ptr addrspace(1) %out, i32 4
  store <4 x i8> %remainder, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @division_by_zero, !1, !2}
!1 = !{}
!2 = !{!3, !4}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"uchar4", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_type_name", !"uchar4", !"air.arg_name", !"out"}
