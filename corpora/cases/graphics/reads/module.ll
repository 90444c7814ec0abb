; Reads in the newest signature, in and out of range.

target triple = "air64_v26-apple-macosx14.0.0"

define void @reads(ptr addrspace(1) %out, ptr addrspace(1) %plane, ptr addrspace(1) %colours, ptr addrspace(1) %line, ptr addrspace(1) %samples, ptr addrspace(1) %cubes, ptr addrspace(1) %shorts, ptr addrspace(1) %lines, ptr addrspace(1) %bytes) {
  %none = call ptr addrspace(2) @air.get_read_sampler()
  %offset.both = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %none, <2 x i32> <i32 3, i32 0>, <2 x i32> <i32 -1, i32 1>, i32 0, i32 1)
  %offset = extractvalue { <4 x float>, i8 } %offset.both, 0
  %offset.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store <4 x float> %offset, ptr addrspace(1) %offset.at, align 4
  %level.both = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %none, <2 x i32> <i32 1, i32 0>, <2 x i32> <i32 0, i32 0>, i32 1, i32 1)
  %level = extractvalue { <4 x float>, i8 } %level.both, 0
  %level.r = extractelement <4 x float> %level, i64 0
  %level.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 4
  store float %level.r, ptr addrspace(1) %level.at, align 4
  %beyond_the_level.both = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %none, <2 x i32> <i32 3, i32 0>, <2 x i32> <i32 0, i32 0>, i32 1, i32 1)
  %beyond_the_level = extractvalue { <4 x float>, i8 } %beyond_the_level.both, 0
  %beyond_the_level.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 5
  store <4 x float> %beyond_the_level, ptr addrspace(1) %beyond_the_level.at, align 4
  %no_such_level.both = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) %none, <2 x i32> <i32 0, i32 0>, <2 x i32> <i32 0, i32 0>, i32 2, i32 1)
  %no_such_level = extractvalue { <4 x float>, i8 } %no_such_level.both, 0
  %no_such_level.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 9
  store <4 x float> %no_such_level, ptr addrspace(1) %no_such_level.at, align 4
  %beyond_with_alpha.both = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %colours, ptr addrspace(2) %none, <2 x i32> <i32 0, i32 1>, <2 x i32> <i32 0, i32 0>, i32 0, i32 1)
  %beyond_with_alpha = extractvalue { <4 x float>, i8 } %beyond_with_alpha.both, 0
  %beyond_with_alpha.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 13
  store <4 x float> %beyond_with_alpha, ptr addrspace(1) %beyond_with_alpha.at, align 4
  %buffer.both = call { <4 x float>, i8 } @air.read_texture_buffer_1d.v4f32(ptr addrspace(1) %line, ptr addrspace(2) %none, i32 4, i32 1)
  %buffer = extractvalue { <4 x float>, i8 } %buffer.both, 0
  %buffer.r = extractelement <4 x float> %buffer, i64 0
  %buffer.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 17
  store float %buffer.r, ptr addrspace(1) %buffer.at, align 4
  %sample.both = call { <4 x float>, i8 } @air.read_texture_2d_ms_array.v4f32(ptr addrspace(1) %samples, ptr addrspace(2) %none, <2 x i32> <i32 0, i32 1>, i32 1, i32 2, i32 1)
  %sample = extractvalue { <4 x float>, i8 } %sample.both, 0
  %sample.r = extractelement <4 x float> %sample, i64 0
  %sample.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 18
  store float %sample.r, ptr addrspace(1) %sample.at, align 4
  %face.both = call { <4 x float>, i8 } @air.read_texture_cube_array.v4f32(ptr addrspace(1) %cubes, ptr addrspace(2) %none, <2 x i32> <i32 0, i32 0>, i32 2, i32 1, i32 0, i32 0)
  %face = extractvalue { <4 x float>, i8 } %face.both, 0
  %face.r = extractelement <4 x float> %face, i64 0
  %face.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 19
  store float %face.r, ptr addrspace(1) %face.at, align 4
  %narrow.both = call { <4 x i16>, i8 } @air.read_texture_2d.s.v4i16(ptr addrspace(1) %shorts, ptr addrspace(2) %none, <2 x i16> <i16 1, i16 0>, <2 x i16> <i16 0, i16 0>, i16 0, i32 1)
  %narrow = extractvalue { <4 x i16>, i8 } %narrow.both, 0
  %narrow.r = extractelement <4 x i16> %narrow, i64 0
  %narrow.r.f = sitofp i16 %narrow.r to float
  %narrow.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 20
  store float %narrow.r.f, ptr addrspace(1) %narrow.at, align 4
  %layer.both = call { <4 x float>, i8 } @air.read_texture_1d_array.v4f32(ptr addrspace(1) %lines, ptr addrspace(2) %none, i32 2, i32 1, i32 0, i32 0, i32 1)
  %layer = extractvalue { <4 x float>, i8 } %layer.both, 0
  %layer.r = extractelement <4 x float> %layer, i64 0
  %layer.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 21
  store float %layer.r, ptr addrspace(1) %layer.at, align 4
  %normalized.both = call { <4 x half>, i8 } @air.read_texture_3d.v4f16(ptr addrspace(1) %bytes, ptr addrspace(2) %none, <3 x i32> <i32 0, i32 0, i32 1>, <3 x i32> <i32 0, i32 0, i32 0>, i32 0, i32 1)
  %normalized = extractvalue { <4 x half>, i8 } %normalized.both, 0
  %normalized.f = fpext <4 x half> %normalized to <4 x float>
  %normalized.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 22
  store <4 x float> %normalized.f, ptr addrspace(1) %normalized.at, align 4
  ret void
}

declare ptr addrspace(2) @air.get_read_sampler()
declare { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x i32>, <2 x i32>, i32, i32)
declare { <4 x float>, i8 } @air.read_texture_buffer_1d.v4f32(ptr addrspace(1), ptr addrspace(2), i32, i32)
declare { <4 x float>, i8 } @air.read_texture_2d_ms_array.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x i32>, i32, i32, i32)
declare { <4 x float>, i8 } @air.read_texture_cube_array.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x i32>, i32, i32, i32, i32)
declare { <4 x i16>, i8 } @air.read_texture_2d.s.v4i16(ptr addrspace(1), ptr addrspace(2), <2 x i16>, <2 x i16>, i16, i32)
declare { <4 x float>, i8 } @air.read_texture_1d_array.v4f32(ptr addrspace(1), ptr addrspace(2), i32, i32, i32, i32, i32)
declare { <4 x half>, i8 } @air.read_texture_3d.v4f16(ptr addrspace(1), ptr addrspace(2), <3 x i32>, <3 x i32>, i32, i32)

!air.kernel = !{!11}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"texture2d<float, read>", !"air.arg_name", !"plane"}
!2 = !{i32 2, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.read", !"air.arg_type_name", !"texture2d<float, read>", !"air.arg_name", !"colours"}
!3 = !{i32 3, !"air.texture", !"air.location_index", i32 2, i32 1, !"air.read", !"air.arg_type_name", !"texture_buffer<float, read>", !"air.arg_name", !"line"}
!4 = !{i32 4, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.read", !"air.arg_type_name", !"texture2d_ms_array<float, read>", !"air.arg_name", !"samples"}
!5 = !{i32 5, !"air.texture", !"air.location_index", i32 4, i32 1, !"air.sample", !"air.arg_type_name", !"texturecube_array<float, sample>", !"air.arg_name", !"cubes"}
!6 = !{i32 6, !"air.texture", !"air.location_index", i32 5, i32 1, !"air.read", !"air.arg_type_name", !"texture2d<short, read>", !"air.arg_name", !"shorts"}
!7 = !{i32 7, !"air.texture", !"air.location_index", i32 6, i32 1, !"air.read", !"air.arg_type_name", !"texture1d_array<float, read>", !"air.arg_name", !"lines"}
!8 = !{i32 8, !"air.texture", !"air.location_index", i32 7, i32 1, !"air.read", !"air.arg_type_name", !"texture3d<half, read>", !"air.arg_name", !"bytes"}
!9 = !{}
!10 = !{!0, !1, !2, !3, !4, !5, !6, !7, !8}
!11 = !{ptr @reads, !9, !10}
