; Samples every shape of texture, with levels, offsets, gradients and both forms of a constexpr sampler.

target triple = "air64_v26-apple-macosx14.0.0"

@nearest = internal addrspace(2) constant i64 34901797600501833, align 8
@linear = internal addrspace(2) constant [2 x i64] [i64 34901797600512585, i64 0], align 8

define void @sample_shapes(ptr addrspace(1) %out, ptr addrspace(1) %line, ptr addrspace(1) %lines, ptr addrspace(1) %plane, ptr addrspace(1) %planes, ptr addrspace(1) %block, ptr addrspace(1) %cube, ptr addrspace(1) %cubes, ptr addrspace(1) %halves, ptr addrspace(1) %signed) {
  %a.both = call { <4 x float>, i8 } @air.sample_texture_1d.v4f32(ptr addrspace(1) %line, ptr addrspace(2) @nearest, float 0.625, i1 false, i32 0, i1 true, float 0.0, float 0.0, i32 0)
  %a = extractvalue { <4 x float>, i8 } %a.both, 0
  %a.r = extractelement <4 x float> %a, i64 0
  %a.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store float %a.r, ptr addrspace(1) %a.at, align 4
  %b.both = call { <4 x float>, i8 } @air.sample_texture_1d_array.v4f32(ptr addrspace(1) %lines, ptr addrspace(2) @nearest, float 0.875, i32 1, i1 false, i32 0, i1 true, float 0.0, float 0.0, i32 0)
  %b = extractvalue { <4 x float>, i8 } %b.both, 0
  %b.r = extractelement <4 x float> %b, i64 0
  %b.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 1
  store float %b.r, ptr addrspace(1) %b.at, align 4
  %offset.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.375, float 0.625>, i1 true, <2 x i32> <i32 2, i32 -1>, i1 true, float 0.0, float 0.0, i32 0)
  %offset = extractvalue { <4 x float>, i8 } %offset.both, 0
  %offset.r = extractelement <4 x float> %offset, i64 0
  %offset.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 2
  store float %offset.r, ptr addrspace(1) %offset.at, align 4
  %unused_offset.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.375, float 0.625>, i1 false, <2 x i32> <i32 2, i32 -1>, i1 true, float 0.0, float 0.0, i32 0)
  %unused_offset = extractvalue { <4 x float>, i8 } %unused_offset.both, 0
  %unused_offset.r = extractelement <4 x float> %unused_offset, i64 0
  %unused_offset.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 3
  store float %unused_offset.r, ptr addrspace(1) %unused_offset.at, align 4
  %level.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.25, float 0.75>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 1.0, float 0.0, i32 0)
  %level = extractvalue { <4 x float>, i8 } %level.both, 0
  %level.r = extractelement <4 x float> %level, i64 0
  %level.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 4
  store float %level.r, ptr addrspace(1) %level.at, align 4
  %least_level.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.25, float 0.75>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 2.0, i32 0)
  %least_level = extractvalue { <4 x float>, i8 } %least_level.both, 0
  %least_level.r = extractelement <4 x float> %least_level, i64 0
  %least_level.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 5
  store float %least_level.r, ptr addrspace(1) %least_level.at, align 4
  %between_texels.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @linear, <2 x float> <float 0.25, float 0.5>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %between_texels = extractvalue { <4 x float>, i8 } %between_texels.both, 0
  %between_texels.r = extractelement <4 x float> %between_texels, i64 0
  %between_texels.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 6
  store float %between_texels.r, ptr addrspace(1) %between_texels.at, align 4
  %between_levels.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @linear, <2 x float> <float 0.25, float 0.75>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 1.5, float 0.0, i32 0)
  %between_levels = extractvalue { <4 x float>, i8 } %between_levels.both, 0
  %between_levels.r = extractelement <4 x float> %between_levels, i64 0
  %between_levels.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 7
  store float %between_levels.r, ptr addrspace(1) %between_levels.at, align 4
  %gradient.both = call { <4 x float>, i8 } @air.sample_texture_2d_grad.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.75, float 0.25>, <2 x float> <float 0.4375, float 0.0>, <2 x float> <float 0.0, float 0.4375>, float 0.0, i1 true, <2 x i32> <i32 0, i32 0>, i32 0)
  %gradient = extractvalue { <4 x float>, i8 } %gradient.both, 0
  %gradient.r = extractelement <4 x float> %gradient, i64 0
  %gradient.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 8
  store float %gradient.r, ptr addrspace(1) %gradient.at, align 4
  %least_gradient.both = call { <4 x float>, i8 } @air.sample_texture_2d_grad.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.75, float 0.25>, <2 x float> <float 0.4375, float 0.0>, <2 x float> <float 0.0, float 0.4375>, float 2.0, i1 true, <2 x i32> <i32 0, i32 0>, i32 0)
  %least_gradient = extractvalue { <4 x float>, i8 } %least_gradient.both, 0
  %least_gradient.r = extractelement <4 x float> %least_gradient, i64 0
  %least_gradient.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 9
  store float %least_gradient.r, ptr addrspace(1) %least_gradient.at, align 4
  %layer.both = call { <4 x float>, i8 } @air.sample_texture_2d_array.v4f32(ptr addrspace(1) %planes, ptr addrspace(2) @nearest, <2 x float> <float 0.25, float 0.75>, i32 2, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %layer = extractvalue { <4 x float>, i8 } %layer.both, 0
  %layer.r = extractelement <4 x float> %layer, i64 0
  %layer.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 10
  store float %layer.r, ptr addrspace(1) %layer.at, align 4
  %deep.both = call { <4 x float>, i8 } @air.sample_texture_3d.v4f32(ptr addrspace(1) %block, ptr addrspace(2) @nearest, <3 x float> <float 0.75, float 0.25, float 0.75>, i1 true, <3 x i32> <i32 0, i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %deep = extractvalue { <4 x float>, i8 } %deep.both, 0
  %deep.r = extractelement <4 x float> %deep, i64 0
  %deep.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 11
  store float %deep.r, ptr addrspace(1) %deep.at, align 4
  %plus_x.both = call { <4 x float>, i8 } @air.sample_texture_cube.v4f32(ptr addrspace(1) %cube, ptr addrspace(2) @nearest, <3 x float> <float 1.0, float 0.5, float 0.5>, i1 true, float 0.0, float 0.0, i32 0)
  %plus_x = extractvalue { <4 x float>, i8 } %plus_x.both, 0
  %plus_x.r = extractelement <4 x float> %plus_x, i64 0
  %plus_x.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 12
  store float %plus_x.r, ptr addrspace(1) %plus_x.at, align 4
  %minus_x.both = call { <4 x float>, i8 } @air.sample_texture_cube.v4f32(ptr addrspace(1) %cube, ptr addrspace(2) @nearest, <3 x float> <float -1.0, float 0.5, float 0.5>, i1 true, float 0.0, float 0.0, i32 0)
  %minus_x = extractvalue { <4 x float>, i8 } %minus_x.both, 0
  %minus_x.r = extractelement <4 x float> %minus_x, i64 0
  %minus_x.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 13
  store float %minus_x.r, ptr addrspace(1) %minus_x.at, align 4
  %plus_y.both = call { <4 x float>, i8 } @air.sample_texture_cube.v4f32(ptr addrspace(1) %cube, ptr addrspace(2) @nearest, <3 x float> <float 0.5, float 1.0, float 0.5>, i1 true, float 0.0, float 0.0, i32 0)
  %plus_y = extractvalue { <4 x float>, i8 } %plus_y.both, 0
  %plus_y.r = extractelement <4 x float> %plus_y, i64 0
  %plus_y.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 14
  store float %plus_y.r, ptr addrspace(1) %plus_y.at, align 4
  %minus_y.both = call { <4 x float>, i8 } @air.sample_texture_cube.v4f32(ptr addrspace(1) %cube, ptr addrspace(2) @nearest, <3 x float> <float 0.5, float -1.0, float 0.5>, i1 true, float 0.0, float 0.0, i32 0)
  %minus_y = extractvalue { <4 x float>, i8 } %minus_y.both, 0
  %minus_y.r = extractelement <4 x float> %minus_y, i64 0
  %minus_y.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 15
  store float %minus_y.r, ptr addrspace(1) %minus_y.at, align 4
  %plus_z.both = call { <4 x float>, i8 } @air.sample_texture_cube.v4f32(ptr addrspace(1) %cube, ptr addrspace(2) @nearest, <3 x float> <float 0.5, float 0.5, float 1.0>, i1 true, float 0.0, float 0.0, i32 0)
  %plus_z = extractvalue { <4 x float>, i8 } %plus_z.both, 0
  %plus_z.r = extractelement <4 x float> %plus_z, i64 0
  %plus_z.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 16
  store float %plus_z.r, ptr addrspace(1) %plus_z.at, align 4
  %minus_z.both = call { <4 x float>, i8 } @air.sample_texture_cube.v4f32(ptr addrspace(1) %cube, ptr addrspace(2) @nearest, <3 x float> <float 0.5, float 0.5, float -1.0>, i1 true, float 0.0, float 0.0, i32 0)
  %minus_z = extractvalue { <4 x float>, i8 } %minus_z.both, 0
  %minus_z.r = extractelement <4 x float> %minus_z, i64 0
  %minus_z.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 17
  store float %minus_z.r, ptr addrspace(1) %minus_z.at, align 4
  %second_cube.both = call { <4 x float>, i8 } @air.sample_texture_cube_array.v4f32(ptr addrspace(1) %cubes, ptr addrspace(2) @nearest, <3 x float> <float 0.0, float -1.0, float 0.0>, i32 1, i1 true, float 0.0, float 0.0, i32 0)
  %second_cube = extractvalue { <4 x float>, i8 } %second_cube.both, 0
  %second_cube.r = extractelement <4 x float> %second_cube, i64 0
  %second_cube.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 18
  store float %second_cube.r, ptr addrspace(1) %second_cube.at, align 4
  %narrow.both = call { <4 x half>, i8 } @air.sample_texture_2d.v4f16(ptr addrspace(1) %halves, ptr addrspace(2) @nearest, <2 x float> <float 0.75, float 0.75>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %narrow = extractvalue { <4 x half>, i8 } %narrow.both, 0
  %narrow.r = extractelement <4 x half> %narrow, i64 0
  %narrow.r.f = fpext half %narrow.r to float
  %narrow.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 19
  store float %narrow.r.f, ptr addrspace(1) %narrow.at, align 4
  %integer.both = call { <4 x i32>, i8 } @air.sample_texture_2d.s.v4i32(ptr addrspace(1) %signed, ptr addrspace(2) @nearest, <2 x float> <float 0.25, float 0.75>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %integer = extractvalue { <4 x i32>, i8 } %integer.both, 0
  %integer.r = extractelement <4 x i32> %integer, i64 0
  %integer.r.f = sitofp i32 %integer.r to float
  %integer.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 20
  store float %integer.r.f, ptr addrspace(1) %integer.at, align 4
  ret void
}

declare { <4 x float>, i8 } @air.sample_texture_1d.v4f32(ptr addrspace(1), ptr addrspace(2), float, i1, i32, i1, float, float, i32)
declare { <4 x float>, i8 } @air.sample_texture_1d_array.v4f32(ptr addrspace(1), ptr addrspace(2), float, i32, i1, i32, i1, float, float, i32)
declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare { <4 x float>, i8 } @air.sample_texture_2d_grad.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, <2 x float>, <2 x float>, float, i1, <2 x i32>, i32)
declare { <4 x float>, i8 } @air.sample_texture_2d_array.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i32, i1, <2 x i32>, i1, float, float, i32)
declare { <4 x float>, i8 } @air.sample_texture_3d.v4f32(ptr addrspace(1), ptr addrspace(2), <3 x float>, i1, <3 x i32>, i1, float, float, i32)
declare { <4 x float>, i8 } @air.sample_texture_cube.v4f32(ptr addrspace(1), ptr addrspace(2), <3 x float>, i1, float, float, i32)
declare { <4 x float>, i8 } @air.sample_texture_cube_array.v4f32(ptr addrspace(1), ptr addrspace(2), <3 x float>, i32, i1, float, float, i32)
declare { <4 x half>, i8 } @air.sample_texture_2d.v4f16(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare { <4 x i32>, i8 } @air.sample_texture_2d.s.v4i32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.sampler_states = !{!1, !2}
!air.kernel = !{!14}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{!"air.sampler_state", ptr addrspace(2) @nearest}
!2 = !{!"air.sampler_state", ptr addrspace(2) @linear}
!3 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture1d<float, sample>", !"air.arg_name", !"line"}
!4 = !{i32 2, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"texture1d_array<float, sample>", !"air.arg_name", !"lines"}
!5 = !{i32 3, !"air.texture", !"air.location_index", i32 2, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"plane"}
!6 = !{i32 4, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d_array<float, sample>", !"air.arg_name", !"planes"}
!7 = !{i32 5, !"air.texture", !"air.location_index", i32 4, i32 1, !"air.sample", !"air.arg_type_name", !"texture3d<float, sample>", !"air.arg_name", !"block"}
!8 = !{i32 6, !"air.texture", !"air.location_index", i32 5, i32 1, !"air.sample", !"air.arg_type_name", !"texturecube<float, sample>", !"air.arg_name", !"cube"}
!9 = !{i32 7, !"air.texture", !"air.location_index", i32 6, i32 1, !"air.sample", !"air.arg_type_name", !"texturecube_array<float, sample>", !"air.arg_name", !"cubes"}
!10 = !{i32 8, !"air.texture", !"air.location_index", i32 7, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<half, sample>", !"air.arg_name", !"halves"}
!11 = !{i32 9, !"air.texture", !"air.location_index", i32 8, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<int, sample>", !"air.arg_name", !"signed"}
!12 = !{}
!13 = !{!0, !3, !4, !5, !6, !7, !8, !9, !10, !11}
!14 = !{ptr @sample_shapes, !12, !13}
