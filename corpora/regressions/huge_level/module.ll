; A level of 2^32, which is what an unsigned -1 becomes, is the last one.

target triple = "air64_v26-apple-macosx14.0.0"

define void @huge_level(ptr addrspace(1) %row, ptr addrspace(2) %how, ptr addrspace(1) %out) {
  %sample = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %row, ptr addrspace(2) %how, <2 x float> <float 0.25, float 0.5>, i1 true, <2 x i32> zeroinitializer, i1 true, float 0x41F0000000000000, float 0.0, i32 0)
  %texel = extractvalue { <4 x float>, i8 } %sample, 0
  store <4 x float> %texel, ptr addrspace(1) %out, align 16
  ret void
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.kernel = !{!0}
!0 = !{ptr @huge_level, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"row"}
!4 = !{i32 1, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"how"}
!5 = !{i32 2, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 16, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"float4", !"air.arg_name", !"out"}
