; The level that a quad implies, with a bias and with a least level, from a texture that each pixel chooses.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float> }>
@nearest = internal addrspace(2) constant i64 34901797600501833, align 8

define %Result @implied_level(<4 x float> %position, ptr addrspace(1) %even, ptr addrspace(1) %odd) {
  %pixel = shufflevector <4 x float> %position, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %uv = fmul <2 x float> %pixel, <float 0.21875, float 0.21875>
  %x = extractelement <4 x float> %position, i64 0
  %is_odd = fcmp ogt float %x, 1.0
  %texture = select i1 %is_odd, ptr addrspace(1) %odd, ptr addrspace(1) %even
  %plain.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %texture, ptr addrspace(2) @nearest, <2 x float> %uv, i1 true, <2 x i32> <i32 0, i32 0>, i1 false, float 0.0, float 0.0, i32 0)
  %plain = extractvalue { <4 x float>, i8 } %plain.both, 0
  %plain.r = extractelement <4 x float> %plain, i64 0
  %biased.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %texture, ptr addrspace(2) @nearest, <2 x float> %uv, i1 true, <2 x i32> <i32 0, i32 0>, i1 false, float 1.0, float 0.0, i32 0)
  %biased = extractvalue { <4 x float>, i8 } %biased.both, 0
  %biased.r = extractelement <4 x float> %biased, i64 0
  %raised.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %texture, ptr addrspace(2) @nearest, <2 x float> %uv, i1 true, <2 x i32> <i32 0, i32 0>, i1 false, float 0.0, float 3.0, i32 0)
  %raised = extractvalue { <4 x float>, i8 } %raised.both, 0
  %raised.r = extractelement <4 x float> %raised, i64 0
  %lowered.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %texture, ptr addrspace(2) @nearest, <2 x float> %uv, i1 true, <2 x i32> <i32 0, i32 0>, i1 false, float -2.0, float 0.0, i32 0)
  %lowered = extractvalue { <4 x float>, i8 } %lowered.both, 0
  %lowered.r = extractelement <4 x float> %lowered, i64 0
  %colour.0 = insertelement <4 x float> poison, float %plain.r, i64 0
  %colour.1 = insertelement <4 x float> %colour.0, float %biased.r, i64 1
  %colour.2 = insertelement <4 x float> %colour.1, float %raised.r, i64 2
  %colour = insertelement <4 x float> %colour.2, float %lowered.r, i64 3
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  ret %Result %result0
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.sampler_states = !{!1}
!air.fragment = !{!7}
!0 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!1 = !{!"air.sampler_state", ptr addrspace(2) @nearest}
!2 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"even"}
!3 = !{i32 2, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"odd"}
!4 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!5 = !{!4}
!6 = !{!0, !2, !3}
!7 = !{ptr @implied_level, !5, !6}
