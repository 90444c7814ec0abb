; Gathers, with a channel and an offset that are constants and ones that come from a buffer.

target triple = "air64_v26-apple-macosx14.0.0"

@nearest = internal addrspace(2) constant i64 34901797600493641, align 8

define void @gather(ptr addrspace(1) %out, ptr addrspace(1) %given, ptr addrspace(1) %plane, ptr addrspace(1) %planes, ptr addrspace(1) %cube) {
  %offset = load <2 x i32>, ptr addrspace(1) %given, align 8
  %channel = extractelement <2 x i32> %offset, i64 0
  %red.both = call { <4 x float>, i8 } @air.gather_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.5, float 0.5>, i1 true, <2 x i32> <i32 0, i32 0>, i32 0, i32 0)
  %red = extractvalue { <4 x float>, i8 } %red.both, 0
  %red.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store <4 x float> %red, ptr addrspace(1) %red.at, align 4
  %green.both = call { <4 x float>, i8 } @air.gather_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.5, float 0.5>, i1 true, <2 x i32> <i32 -1, i32 0>, i32 1, i32 0)
  %green = extractvalue { <4 x float>, i8 } %green.both, 0
  %green.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 4
  store <4 x float> %green, ptr addrspace(1) %green.at, align 4
  %chosen.both = call { <4 x float>, i8 } @air.gather_texture_2d.v4f32(ptr addrspace(1) %plane, ptr addrspace(2) @nearest, <2 x float> <float 0.5, float 0.5>, i1 true, <2 x i32> %offset, i32 %channel, i32 0)
  %chosen = extractvalue { <4 x float>, i8 } %chosen.both, 0
  %chosen.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 8
  store <4 x float> %chosen, ptr addrspace(1) %chosen.at, align 4
  %layer.both = call { <4 x i32>, i8 } @air.gather_texture_2d_array.u.v4i32(ptr addrspace(1) %planes, ptr addrspace(2) @nearest, <2 x float> <float 0.5, float 0.5>, i32 1, i1 true, <2 x i32> <i32 0, i32 0>, i32 0, i32 0)
  %layer = extractvalue { <4 x i32>, i8 } %layer.both, 0
  %layer.f = sitofp <4 x i32> %layer to <4 x float>
  %layer.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 12
  store <4 x float> %layer.f, ptr addrspace(1) %layer.at, align 4
  %face.both = call { <4 x float>, i8 } @air.gather_texture_cube.v4f32(ptr addrspace(1) %cube, ptr addrspace(2) @nearest, <3 x float> <float 0.0, float 0.0, float 1.0>, i32 0, i32 0)
  %face = extractvalue { <4 x float>, i8 } %face.both, 0
  %face.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 16
  store <4 x float> %face, ptr addrspace(1) %face.at, align 4
  ret void
}

declare { <4 x float>, i8 } @air.gather_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i32, i32)
declare { <4 x i32>, i8 } @air.gather_texture_2d_array.u.v4i32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i32, i1, <2 x i32>, i32, i32)
declare { <4 x float>, i8 } @air.gather_texture_cube.v4f32(ptr addrspace(1), ptr addrspace(2), <3 x float>, i32, i32)

!air.sampler_states = !{!2}
!air.kernel = !{!8}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.arg_type_name", !"int", !"air.arg_name", !"given"}
!2 = !{!"air.sampler_state", ptr addrspace(2) @nearest}
!3 = !{i32 2, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"plane"}
!4 = !{i32 3, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d_array<uint, sample>", !"air.arg_name", !"planes"}
!5 = !{i32 4, !"air.texture", !"air.location_index", i32 2, i32 1, !"air.sample", !"air.arg_type_name", !"texturecube<float, sample>", !"air.arg_name", !"cube"}
!6 = !{}
!7 = !{!0, !1, !3, !4, !5}
!8 = !{ptr @gather, !6, !7}
