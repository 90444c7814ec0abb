; Thread n writes the nth texture of a table. Lavapipe has room for more handles than storage images.
target triple = "air64_v27-apple-macosx15.0.0"

define void @table_of_written_textures(ptr addrspace(2) %table, i32 %id) {
  %image.at = getelementptr inbounds ptr addrspace(1), ptr addrspace(2) %table, i32 %id
  %image = load ptr addrspace(1), ptr addrspace(2) %image.at, align 8
  %value = add i32 %id, 10
  %texel = insertelement <4 x i32> zeroinitializer, i32 %value, i64 0
  call void @air.write_texture_2d.u.v4i32(ptr addrspace(1) %image, <2 x i32> zeroinitializer, <4 x i32> %texel, i32 0, i32 2)
  ret void
}

declare void @air.write_texture_2d.u.v4i32(ptr addrspace(1), <2 x i32>, <4 x i32>, i32, i32)

!air.kernel = !{!0}
!0 = !{ptr @table_of_written_textures, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.indirect_buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 2, !"air.struct_type_info", !3, !"air.arg_type_size", i32 8, !"air.arg_type_align_size", i32 8, !"air.arg_type_name", !"Target", !"air.arg_name", !"table"}
!2 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!3 = !{i32 0, i32 8, i32 0, !"texture2d<uint, write>", !"image", !"air.indirect_argument", !4}
!4 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.write", !"air.arg_type_name", !"texture2d<uint, write>", !"air.arg_name", !"image"}
