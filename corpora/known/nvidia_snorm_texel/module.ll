target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64-apple-macosx14.0.0"

@sampler0 = internal addrspace(2) constant i64 23643898043861017, align 8

define <{ <4 x float>, i32, <4 x float>, i32 }> @nvidia_snorm_texel(i32 %0, <4 x float> %1, <4 x i32> %2, ptr addrspace(1) %3, ptr addrspace(1) %4) {
  %6 = freeze <4 x float> %1
  %7 = freeze <4 x i32> %2
  %8 = extractelement <4 x float> %6, i32 3
  %9 = fmul float %8, 4.0
  %10 = call <4 x float> @air.sample_texture_1d.v4f32(ptr addrspace(1) %3, ptr addrspace(2) @sampler0, float %9, i1 true, i32 0, i1 false, float 0.0)
  %11 = call i32 @air.get_num_mip_levels_texture_cube(ptr addrspace(1) %4)
  %12 = insertvalue <{ <4 x float>, i32, <4 x float>, i32 }> undef, <4 x float> %6, 0
  %13 = insertvalue <{ <4 x float>, i32, <4 x float>, i32 }> %12, i32 %0, 1
  %14 = insertvalue <{ <4 x float>, i32, <4 x float>, i32 }> %13, <4 x float> %10, 2
  %15 = insertvalue <{ <4 x float>, i32, <4 x float>, i32 }> %14, i32 %11, 3
  ret <{ <4 x float>, i32, <4 x float>, i32 }> %15
}

declare <4 x float> @air.sample_texture_1d.v4f32(ptr addrspace(1), ptr addrspace(2), float, i1, i32, i1, float)

declare i32 @air.get_num_mip_levels_texture_cube(ptr addrspace(1))

!air.vertex = !{!0}
!air.sampler_states = !{!1}

!0 = !{ptr @nvidia_snorm_texel, !2, !3}
!1 = !{!"air.sampler_state", ptr addrspace(2) @sampler0}
!2 = !{!4, !5, !6, !7}
!3 = !{!8, !9, !10, !11, !12}
!4 = !{!"air.position", !"air.arg_type_name", !"float4"}
!5 = !{!"air.vertex_output", !"user(result0)", !"air.arg_type_name", !"uint"}
!6 = !{!"air.vertex_output", !"user(result1)", !"air.arg_type_name", !"float4"}
!7 = !{!"air.vertex_output", !"user(result2)", !"air.arg_type_name", !"uint"}
!8 = !{i32 0, !"air.base_vertex", !"air.arg_type_name", !"uint"}
!9 = !{i32 1, !"air.vertex_input", !"air.location_index", i32 1, i32 1, !"air.arg_type_name", !"float4"}
!10 = !{i32 2, !"air.vertex_input", !"air.location_index", i32 4, i32 1, !"air.arg_type_name", !"int4"}
!11 = !{i32 3, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"texture1d<float, sample>"}
!12 = !{i32 4, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.read", !"air.arg_type_name", !"texturecube<float, read>"}
