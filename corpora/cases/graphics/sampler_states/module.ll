; Each address mode and border, a clamp of the level, and pixel coordinates in a sampler that the host binds.

target triple = "air64_v26-apple-macosx14.0.0"

define void @sampler_states(ptr addrspace(1) %out, ptr addrspace(1) %plane, ptr addrspace(1) %red, ptr addrspace(2) %edge, ptr addrspace(2) %repeat, ptr addrspace(2) %mirror, ptr addrspace(2) %zero, ptr addrspace(2) %black, ptr addrspace(2) %white, ptr addrspace(2) %clamped, ptr addrspace(2) %pixels) {
  %by_edge.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %edge, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_edge = extractvalue { <4 x float>, i8 } %by_edge.both, 0
  %by_edge.r = extractelement <4 x float> %by_edge, i64 0
  %by_edge.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store float %by_edge.r, ptr addrspace(1) %by_edge.at, align 4
  %by_repeat.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %repeat, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_repeat = extractvalue { <4 x float>, i8 } %by_repeat.both, 0
  %by_repeat.r = extractelement <4 x float> %by_repeat, i64 0
  %by_repeat.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 1
  store float %by_repeat.r, ptr addrspace(1) %by_repeat.at, align 4
  %by_mirror.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %mirror, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_mirror = extractvalue { <4 x float>, i8 } %by_mirror.both, 0
  %by_mirror.r = extractelement <4 x float> %by_mirror, i64 0
  %by_mirror.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 2
  store float %by_mirror.r, ptr addrspace(1) %by_mirror.at, align 4
  %by_zero.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %zero, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_zero = extractvalue { <4 x float>, i8 } %by_zero.both, 0
  %by_zero.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 3
  store <4 x float> %by_zero, ptr addrspace(1) %by_zero.at, align 4
  %by_black.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %black, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_black = extractvalue { <4 x float>, i8 } %by_black.both, 0
  %by_black.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 7
  store <4 x float> %by_black, ptr addrspace(1) %by_black.at, align 4
  %by_white.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %white, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_white = extractvalue { <4 x float>, i8 } %by_white.both, 0
  %by_white.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 11
  store <4 x float> %by_white, ptr addrspace(1) %by_white.at, align 4
  %by_clamped.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %clamped, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_clamped = extractvalue { <4 x float>, i8 } %by_clamped.both, 0
  %by_clamped.r = extractelement <4 x float> %by_clamped, i64 0
  %by_clamped.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 15
  store float %by_clamped.r, ptr addrspace(1) %by_clamped.at, align 4
  %no_alpha.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %red, ptr addrspace(2) %zero, <2 x float> <float 1.375, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %no_alpha = extractvalue { <4 x float>, i8 } %no_alpha.both, 0
  %no_alpha.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 16
  store <4 x float> %no_alpha, ptr addrspace(1) %no_alpha.at, align 4
  %column3.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %red, ptr addrspace(2) %pixels, <2 x float> <float 3.0, float 2.0>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %column3 = extractvalue { <4 x float>, i8 } %column3.both, 0
  %column3.r = extractelement <4 x float> %column3, i64 0
  %column3.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 20
  store float %column3.r, ptr addrspace(1) %column3.at, align 4
  %column5.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %red, ptr addrspace(2) %pixels, <2 x float> <float 5.0, float 2.0>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %column5 = extractvalue { <4 x float>, i8 } %column5.both, 0
  %column5.r = extractelement <4 x float> %column5, i64 0
  %column5.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 21
  store float %column5.r, ptr addrspace(1) %column5.at, align 4
  %column6.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %red, ptr addrspace(2) %pixels, <2 x float> <float 6.0, float 2.0>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %column6 = extractvalue { <4 x float>, i8 } %column6.both, 0
  %column6.r = extractelement <4 x float> %column6, i64 0
  %column6.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 22
  store float %column6.r, ptr addrspace(1) %column6.at, align 4
  ret void
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.kernel = !{!13}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"plane"}
!2 = !{i32 2, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"red"}
!3 = !{i32 3, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"edge"}
!4 = !{i32 4, !"air.sampler", !"air.location_index", i32 1, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"repeat"}
!5 = !{i32 5, !"air.sampler", !"air.location_index", i32 2, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"mirror"}
!6 = !{i32 6, !"air.sampler", !"air.location_index", i32 3, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"zero"}
!7 = !{i32 7, !"air.sampler", !"air.location_index", i32 4, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"black"}
!8 = !{i32 8, !"air.sampler", !"air.location_index", i32 5, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"white"}
!9 = !{i32 9, !"air.sampler", !"air.location_index", i32 6, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"clamped"}
!10 = !{i32 10, !"air.sampler", !"air.location_index", i32 7, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"pixels"}
!11 = !{}
!12 = !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !9, !10}
!13 = !{ptr @sampler_states, !11, !12}
