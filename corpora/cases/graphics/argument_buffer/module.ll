; Textures and a sampler in an argument buffer, with the handles in another order than the members.

target triple = "air64_v26-apple-macosx14.0.0"

%Table = type { [2 x ptr addrspace(1)], ptr addrspace(2), ptr addrspace(1), i32 }

define void @argument_buffer(ptr addrspace(1) %out, ptr addrspace(2) %table) {
  %which.at = getelementptr inbounds %Table, ptr addrspace(2) %table, i64 0, i32 3
  %which = load i32, ptr addrspace(2) %which.at, align 4
  %skin.at = getelementptr inbounds %Table, ptr addrspace(2) %table, i64 0, i32 0, i32 %which
  %skin = load ptr addrspace(1), ptr addrspace(2) %skin.at, align 8
  %how.at = getelementptr inbounds %Table, ptr addrspace(2) %table, i64 0, i32 1
  %how = load ptr addrspace(2), ptr addrspace(2) %how.at, align 8
  %marks.at = getelementptr inbounds %Table, ptr addrspace(2) %table, i64 0, i32 2
  %marks = load ptr addrspace(1), ptr addrspace(2) %marks.at, align 8
  %sampled.both = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %skin, ptr addrspace(2) %how, <2 x float> <float 1.5, float 0.5>, i1 true, <2 x i32> <i32 0, i32 0>, i1 true, float 0.0, float 0.0, i32 0)
  %sampled = extractvalue { <4 x float>, i8 } %sampled.both, 0
  %sampled.r = extractelement <4 x float> %sampled, i64 0
  %sampled.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store float %sampled.r, ptr addrspace(1) %sampled.at, align 4
  call void @air.write_texture_2d.u.v4i32(ptr addrspace(1) %marks, <2 x i32> <i32 0, i32 0>, <4 x i32> <i32 7, i32 0, i32 0, i32 0>, i32 0, i32 2)
  ret void
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare void @air.write_texture_2d.u.v4i32(ptr addrspace(1), <2 x i32>, <4 x i32>, i32, i32)

!air.kernel = !{!8}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>"}
!2 = !{i32 2, !"air.sampler", !"air.location_index", i32 2, i32 1, !"air.arg_type_name", !"sampler"}
!3 = !{i32 3, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.write", !"air.arg_type_name", !"texture2d<uint, write>"}
!4 = !{i32 0, i32 8, i32 2, !"texture2d<float, sample>", !"skins", !"air.indirect_argument", !1, i32 16, i32 8, i32 0, !"sampler", !"how", !"air.indirect_argument", !2, i32 24, i32 8, i32 0, !"texture2d<uint, write>", !"marks", !"air.indirect_argument", !3, i32 32, i32 4, i32 0, !"uint", !"which"}
!5 = !{i32 1, !"air.indirect_buffer", !"air.buffer_size", i32 40, !"air.location_index", i32 1, i32 1, !"air.read", !"air.struct_type_info", !4, !"air.arg_type_size", i32 40, !"air.arg_type_align_size", i32 8, !"air.arg_type_name", !"Table", !"air.arg_name", !"table"}
!6 = !{}
!7 = !{!0, !5}
!8 = !{ptr @argument_buffer, !6, !7}
