; A constexpr sampler with pixel coordinates, unequal filters and an offset, none of which Vulkan allows
; with unnormalized coordinates. It magnifies linearly and minifies to the nearest texel.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <2 x float> }>
@pixels = internal addrspace(2) constant i64 34901797600526921, align 8

define %Result @pixel_sampler(<4 x float> %position, ptr addrspace(1) %plane) {
  %pixel = shufflevector <4 x float> %position, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %slow = fmul <2 x float> %pixel, <float 0.5, float 0.5>
  %fast = fmul <2 x float> %pixel, <float 2.0, float 2.0>
  %magnified.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @pixels, <2 x float> %slow, i1 true, <2 x i32> <i32 2, i32 1>, i1 false, float 0.0, float 0.0, i32 0)
  %magnified = extractvalue { <4 x float>, i8 } %magnified.both, 0
  %minified.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @pixels, <2 x float> %fast, i1 true, <2 x i32> <i32 2, i32 1>, i1 false, float 0.0, float 0.0, i32 0)
  %minified = extractvalue { <4 x float>, i8 } %minified.both, 0
  %colour = shufflevector <4 x float> %magnified, <4 x float> %minified, <2 x i32> <i32 0, i32 4>
  %result0 = insertvalue %Result undef, <2 x float> %colour, 0
  ret %Result %result0
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.sampler_states = !{!1}
!air.fragment = !{!6}
!0 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!1 = !{!"air.sampler_state", ptr addrspace(2) @pixels}
!2 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"plane"}
!3 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float2", !"air.arg_name", !"colour"}
!4 = !{!3}
!5 = !{!0, !2}
!6 = !{ptr @pixel_sampler, !4, !5}
