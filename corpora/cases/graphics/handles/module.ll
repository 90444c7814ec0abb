; Handles that are chosen at run time: from an array in memory, from an array that is a value, and
; from a struct that a helper takes.

target triple = "air64_v26-apple-macosx14.0.0"

@white = internal addrspace(2) constant i64 179016985676349440, align 8
%Both = type { ptr addrspace(1), ptr addrspace(2) }

define void @handles(ptr addrspace(1) %out, ptr addrspace(1) %given, ptr %behind, [2 x ptr addrspace(1)] %pair, ptr addrspace(2) %edge) {
  %both = alloca %Both, align 8
  %which = load i32, ptr addrspace(1) %given, align 4
  %odd = trunc i32 %which to i1
  %place = getelementptr inbounds ptr addrspace(1), ptr %behind, i32 %which
  %indexed = load ptr addrspace(1), ptr %place, align 8
  %from_memory.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %indexed, ptr addrspace(2) %edge, <2 x float> <float 2.5, float 0.5>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %from_memory = extractvalue { <4 x float>, i8 } %from_memory.both, 0
  %from_memory.r = extractelement <4 x float> %from_memory, i64 0
  %from_memory.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store float %from_memory.r, ptr addrspace(1) %from_memory.at, align 4
  %first = extractvalue [2 x ptr addrspace(1)] %pair, 0
  %second = extractvalue [2 x ptr addrspace(1)] %pair, 1
  %selected = select i1 %odd, ptr addrspace(1) %second, ptr addrspace(1) %first
  %sampler = select i1 %odd, ptr addrspace(2) %edge, ptr addrspace(2) @white
  store ptr addrspace(1) %selected, ptr %both, align 8
  %member = getelementptr inbounds %Both, ptr %both, i64 0, i32 1
  store ptr addrspace(2) %sampler, ptr %member, align 8
  %through_struct = call <4 x float> @look(ptr %both)
  %through_struct.r = extractelement <4 x float> %through_struct, i64 0
  %through_struct.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 1
  store float %through_struct.r, ptr addrspace(1) %through_struct.at, align 4
  ret void
}

define internal <4 x float> @look(ptr %both) {
  %texture = load ptr addrspace(1), ptr %both, align 8
  %member = getelementptr inbounds %Both, ptr %both, i64 0, i32 1
  %sampler = load ptr addrspace(2), ptr %member, align 8
  %sample = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %texture, ptr addrspace(2) %sampler, <2 x float> <float 2.5, float 0.5>, i1 true, <2 x i32> zeroinitializer, i1 true, float 0.0, float 0.0, i32 0)
  %texel = extractvalue { <4 x float>, i8 } %sample, 0
  ret <4 x float> %texel
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.sampler_states = !{!5}
!air.kernel = !{!8}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.arg_type_name", !"uint", !"air.arg_name", !"given"}
!2 = !{i32 2, !"air.texture", !"air.location_index", i32 0, i32 3, !"air.sample", !"air.arg_type_name", !"array<texture2d<float, sample>, 3>", !"air.arg_name", !"behind"}
!3 = !{i32 3, !"air.texture", !"air.location_index", i32 3, i32 2, !"air.sample", !"air.arg_type_name", !"array<texture2d<float, sample>, 2>", !"air.arg_name", !"pair"}
!4 = !{i32 4, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"edge"}
!5 = !{!"air.sampler_state", ptr addrspace(2) @white}
!6 = !{}
!7 = !{!0, !1, !2, !3, !4}
!8 = !{ptr @handles, !6, !7}
