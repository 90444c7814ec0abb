; Depth textures: samples, gathers and reads, with and without a comparison.

target triple = "air64_v26-apple-macosx14.0.0"

@nearest = internal addrspace(2) constant i64 34901797600493641, align 8
@less = internal addrspace(2) constant i64 34901797600559177, align 8
@soft = internal addrspace(2) constant i64 34901797600758345, align 8

define void @depth_compare(ptr addrspace(1) %out, ptr addrspace(2) %greater, ptr addrspace(1) %plane, ptr addrspace(1) %planes, ptr addrspace(1) %cube, ptr addrspace(1) %samples) {
  %passes.both = call { float, i8 } @air.sample_compare_depth_2d.f32(ptr addrspace(1) %plane, ptr addrspace(2) @less, i32 1, <2 x float> <float 0.75, float 0.75>, float 0.078125, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %passes = extractvalue { float, i8 } %passes.both, 0
  %passes.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store float %passes, ptr addrspace(1) %passes.at, align 4
  %fails.both = call { float, i8 } @air.sample_compare_depth_2d.f32(ptr addrspace(1) %plane, ptr addrspace(2) @less, i32 1, <2 x float> <float 0.25, float 0.25>, float 0.078125, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %fails = extractvalue { float, i8 } %fails.both, 0
  %fails.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 1
  store float %fails, ptr addrspace(1) %fails.at, align 4
  %by_host.both = call { float, i8 } @air.sample_compare_depth_2d.f32(ptr addrspace(1) %plane, ptr addrspace(2) %greater, i32 1, <2 x float> <float 0.25, float 0.25>, float 0.078125, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %by_host = extractvalue { float, i8 } %by_host.both, 0
  %by_host.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 2
  store float %by_host, ptr addrspace(1) %by_host.at, align 4
  %filtered.both = call { float, i8 } @air.sample_compare_depth_2d.f32(ptr addrspace(1) %plane, ptr addrspace(2) @soft, i32 1, <2 x float> <float 0.5, float 0.5>, float 0.109375, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %filtered = extractvalue { float, i8 } %filtered.both, 0
  %filtered.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 3
  store float %filtered, ptr addrspace(1) %filtered.at, align 4
  %plain.both = call { float, i8 } @air.sample_depth_2d.f32(ptr addrspace(1) %plane, ptr addrspace(2) %greater, i32 1, <2 x float> <float 0.75, float 0.25>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %plain = extractvalue { float, i8 } %plain.both, 0
  %plain.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 4
  store float %plain, ptr addrspace(1) %plain.at, align 4
  %layer.both = call { float, i8 } @air.sample_compare_depth_2d_array.f32(ptr addrspace(1) %planes, ptr addrspace(2) @less, i32 1, <2 x float> <float 0.25, float 0.25>, i32 1, float 0.140625, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %layer = extractvalue { float, i8 } %layer.both, 0
  %layer.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 5
  store float %layer, ptr addrspace(1) %layer.at, align 4
  %face.both = call { float, i8 } @air.sample_compare_depth_cube.f32(ptr addrspace(1) %cube, ptr addrspace(2) @less, i32 1, <3 x float> <float 0.0, float 0.0, float -1.0>, float 0.625, i1 true, float 0.0, float 0.0, i32 0)
  %face = extractvalue { float, i8 } %face.both, 0
  %face.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 6
  store float %face, ptr addrspace(1) %face.at, align 4
  %four.both = call { <4 x float>, i8 } @air.gather_depth_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, i32 1, <2 x float> <float 0.5, float 0.5>, i1 true, <2 x i32> <i32 0, i32 0>, i32 0)
  %four = extractvalue { <4 x float>, i8 } %four.both, 0
  %four.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 7
  store <4 x float> %four, ptr addrspace(1) %four.at, align 4
  %four_compared.both = call { <4 x float>, i8 } @air.gather_compare_depth_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @less, i32 1, <2 x float> <float 0.5, float 0.5>, float 0.046875, i1 true, <2 x i32> <i32 0, i32 0>, i32 0)
  %four_compared = extractvalue { <4 x float>, i8 } %four_compared.both, 0
  %four_compared.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 11
  store <4 x float> %four_compared, ptr addrspace(1) %four_compared.at, align 4
  %read.both = call { float, i8 } @air.read_depth_2d.f32(ptr addrspace(1) %plane, i32 1, <2 x i32> <i32 0, i32 1>, i32 0, i32 0)
  %read = extractvalue { float, i8 } %read.both, 0
  %read.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 15
  store float %read, ptr addrspace(1) %read.at, align 4
  %sample.both = call { float, i8 } @air.read_depth_2d_ms.f32(ptr addrspace(1) %samples, i32 1, <2 x i32> <i32 1, i32 0>, i32 3, i32 1)
  %sample = extractvalue { float, i8 } %sample.both, 0
  %sample.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 16
  store float %sample, ptr addrspace(1) %sample.at, align 4
  ret void
}

declare { float, i8 } @air.sample_compare_depth_2d.f32(ptr addrspace(1), ptr addrspace(2), i32, <2 x float>, float, i1, <2 x i32>, i1, float, float, i32)
declare { float, i8 } @air.sample_depth_2d.f32(ptr addrspace(1), ptr addrspace(2), i32, <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare { float, i8 } @air.sample_compare_depth_2d_array.f32(ptr addrspace(1), ptr addrspace(2), i32, <2 x float>, i32, float, i1, <2 x i32>, i1, float, float, i32)
declare { float, i8 } @air.sample_compare_depth_cube.f32(ptr addrspace(1), ptr addrspace(2), i32, <3 x float>, float, i1, float, float, i32)
declare { <4 x float>, i8 } @air.gather_depth_2d.v4f32(ptr addrspace(1), ptr addrspace(2), i32, <2 x float>, i1, <2 x i32>, i32)
declare { <4 x float>, i8 } @air.gather_compare_depth_2d.v4f32(ptr addrspace(1), ptr addrspace(2), i32, <2 x float>, float, i1, <2 x i32>, i32)
declare { float, i8 } @air.read_depth_2d.f32(ptr addrspace(1), i32, <2 x i32>, i32, i32)
declare { float, i8 } @air.read_depth_2d_ms.f32(ptr addrspace(1), i32, <2 x i32>, i32, i32)

!air.sampler_states = !{!1, !2, !3}
!air.kernel = !{!11}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{!"air.sampler_state", ptr addrspace(2) @nearest}
!2 = !{!"air.sampler_state", ptr addrspace(2) @less}
!3 = !{!"air.sampler_state", ptr addrspace(2) @soft}
!4 = !{i32 1, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"greater"}
!5 = !{i32 2, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"depth2d<float, sample>", !"air.arg_name", !"plane"}
!6 = !{i32 3, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"depth2d_array<float, sample>", !"air.arg_name", !"planes"}
!7 = !{i32 4, !"air.texture", !"air.location_index", i32 2, i32 1, !"air.sample", !"air.arg_type_name", !"depthcube<float, sample>", !"air.arg_name", !"cube"}
!8 = !{i32 5, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.read", !"air.arg_type_name", !"depth2d_ms<float, read>", !"air.arg_name", !"samples"}
!9 = !{}
!10 = !{!0, !4, !5, !6, !7, !8}
!11 = !{ptr @depth_compare, !9, !10}
