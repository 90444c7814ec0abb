; No pixel enters the loop, which has no exit. On NVIDIA, functions with such a loop have hung, or crashed the compiler.
target triple = "air64_v26-apple-macosx14.0.0"

define <4 x float> @nvidia_endless_loop(<4 x float> %position, ptr addrspace(1) %texture, ptr addrspace(2) %sampler) {
entry:
  %x = extractelement <4 x float> %position, i64 0
  %is_far = fcmp ogt float %x, 1000.0
  br i1 %is_far, label %spin, label %sample

spin:
  br label %spin

sample:
  %u = fmul float %x, 0.25
  %at = insertelement <2 x float> <float 0.0, float 0.5>, float %u, i64 0
  %sampled = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %texture, ptr addrspace(2) %sampler, <2 x float> %at, i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %colour = extractvalue { <4 x float>, i8 } %sampled, 0
  ret <4 x float> %colour
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.fragment = !{!0}
!0 = !{ptr @nvidia_endless_loop, !{!1}, !{!2, !3, !4}}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4"}
!2 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!3 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"texture"}
!4 = !{i32 2, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"sampler"}
