; In a module without matrix operations, a vector of 64 floats is no simdgroup matrix, and a thread has all of it.

target triple = "air64_v26-apple-macosx14.0.0"

define void @plain_vector_of_64_floats(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load <64 x float>, ptr addrspace(1) %in, align 4
  %size = call <64 x float> @llvm.fabs.v64f32(<64 x float> %x)
  %y = fmul <64 x float> %x, %size
  %last = extractelement <64 x float> %y, i64 63
  %z = insertelement <64 x float> %y, float %last, i64 5
  store <64 x float> %z, ptr addrspace(1) %out, align 4
  ret void
}

declare <64 x float> @llvm.fabs.v64f32(<64 x float>)

!air.kernel = !{!0}
!0 = !{ptr @plain_vector_of_64_floats, !1, !2}
!1 = !{}
!2 = !{!3, !4}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_name", !"float", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
