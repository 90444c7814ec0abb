; Every query of a size, on sampled and on written textures, and whether a texture is null.

target triple = "air64_v26-apple-macosx14.0.0"

define void @sizes(ptr addrspace(1) %out, ptr addrspace(1) %plane, ptr addrspace(1) %written, ptr addrspace(1) %cubes, ptr addrspace(1) %faces, ptr addrspace(1) %block, ptr addrspace(1) %buffer, ptr addrspace(1) %samples, ptr addrspace(1) %absent, ptr addrspace(1) %high) {
  %plane.0 = call i32 @air.get_width_texture_2d(ptr addrspace(1) %plane, i32 0)
  %plane.0.f = sitofp i32 %plane.0 to float
  %plane.0.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store float %plane.0.f, ptr addrspace(1) %plane.0.at, align 4
  %plane.1 = call i32 @air.get_height_texture_2d(ptr addrspace(1) %plane, i32 2)
  %plane.1.f = sitofp i32 %plane.1 to float
  %plane.1.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 1
  store float %plane.1.f, ptr addrspace(1) %plane.1.at, align 4
  %plane.2 = call i32 @air.get_num_mip_levels_texture_2d(ptr addrspace(1) %plane)
  %plane.2.f = sitofp i32 %plane.2 to float
  %plane.2.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 2
  store float %plane.2.f, ptr addrspace(1) %plane.2.at, align 4
  %written.3 = call i32 @air.get_width_texture_2d_array(ptr addrspace(1) %written, i32 1)
  %written.3.f = sitofp i32 %written.3 to float
  %written.3.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 3
  store float %written.3.f, ptr addrspace(1) %written.3.at, align 4
  %written.4 = call i32 @air.get_array_size_texture_2d_array(ptr addrspace(1) %written)
  %written.4.f = sitofp i32 %written.4 to float
  %written.4.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 4
  store float %written.4.f, ptr addrspace(1) %written.4.at, align 4
  %written.5 = call i32 @air.get_num_mip_levels_texture_2d_array(ptr addrspace(1) %written)
  %written.5.f = sitofp i32 %written.5 to float
  %written.5.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 5
  store float %written.5.f, ptr addrspace(1) %written.5.at, align 4
  %cubes.6 = call i32 @air.get_array_size_texture_cube_array(ptr addrspace(1) %cubes)
  %cubes.6.f = sitofp i32 %cubes.6 to float
  %cubes.6.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 6
  store float %cubes.6.f, ptr addrspace(1) %cubes.6.at, align 4
  %faces.7 = call i32 @air.get_array_size_texture_cube_array(ptr addrspace(1) %faces)
  %faces.7.f = sitofp i32 %faces.7 to float
  %faces.7.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 7
  store float %faces.7.f, ptr addrspace(1) %faces.7.at, align 4
  %block.8 = call i32 @air.get_depth_texture_3d(ptr addrspace(1) %block, i32 1)
  %block.8.f = sitofp i32 %block.8 to float
  %block.8.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 8
  store float %block.8.f, ptr addrspace(1) %block.8.at, align 4
  %buffer.9 = call i32 @air.get_width_texture_buffer_1d(ptr addrspace(1) %buffer)
  %buffer.9.f = sitofp i32 %buffer.9 to float
  %buffer.9.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 9
  store float %buffer.9.f, ptr addrspace(1) %buffer.9.at, align 4
  %samples.10 = call i32 @air.get_num_samples_texture_2d_ms(ptr addrspace(1) %samples)
  %samples.10.f = sitofp i32 %samples.10 to float
  %samples.10.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 10
  store float %samples.10.f, ptr addrspace(1) %samples.10.at, align 4
  %samples.11 = call i32 @air.get_height_texture_2d_ms(ptr addrspace(1) %samples)
  %samples.11.f = sitofp i32 %samples.11 to float
  %samples.11.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 11
  store float %samples.11.f, ptr addrspace(1) %samples.11.at, align 4
  %high.12 = call i32 @air.get_width_texture_2d(ptr addrspace(1) %high, i32 0)
  %high.12.f = sitofp i32 %high.12 to float
  %high.12.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 12
  store float %high.12.f, ptr addrspace(1) %high.12.at, align 4
  %absent.null = call i1 @air.is_null_texture_2d(ptr addrspace(1) %absent)
  %absent.bit = zext i1 %absent.null to i32
  %absent.bit.f = sitofp i32 %absent.bit to float
  %absent.bit.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 13
  store float %absent.bit.f, ptr addrspace(1) %absent.bit.at, align 4
  %plane.null = call i1 @air.is_null_texture_2d(ptr addrspace(1) %plane)
  %plane.bit = zext i1 %plane.null to i32
  %plane.bit.f = sitofp i32 %plane.bit to float
  %plane.bit.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 14
  store float %plane.bit.f, ptr addrspace(1) %plane.bit.at, align 4
  ret void
}

declare i32 @air.get_width_texture_2d(ptr addrspace(1), i32)
declare i32 @air.get_height_texture_2d(ptr addrspace(1), i32)
declare i32 @air.get_num_mip_levels_texture_2d(ptr addrspace(1))
declare i32 @air.get_width_texture_2d_array(ptr addrspace(1), i32)
declare i32 @air.get_array_size_texture_2d_array(ptr addrspace(1))
declare i32 @air.get_num_mip_levels_texture_2d_array(ptr addrspace(1))
declare i32 @air.get_array_size_texture_cube_array(ptr addrspace(1))
declare i32 @air.get_depth_texture_3d(ptr addrspace(1), i32)
declare i32 @air.get_width_texture_buffer_1d(ptr addrspace(1))
declare i32 @air.get_num_samples_texture_2d_ms(ptr addrspace(1))
declare i32 @air.get_height_texture_2d_ms(ptr addrspace(1))
declare i1 @air.is_null_texture_2d(ptr addrspace(1))

!air.kernel = !{!12}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"plane"}
!2 = !{i32 2, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.write", !"air.arg_type_name", !"texture2d_array<float, write>", !"air.arg_name", !"written"}
!3 = !{i32 3, !"air.texture", !"air.location_index", i32 2, i32 1, !"air.sample", !"air.arg_type_name", !"texturecube_array<float, sample>", !"air.arg_name", !"cubes"}
!4 = !{i32 4, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.write", !"air.arg_type_name", !"texturecube_array<float, write>", !"air.arg_name", !"faces"}
!5 = !{i32 5, !"air.texture", !"air.location_index", i32 4, i32 1, !"air.read", !"air.arg_type_name", !"texture3d<float, read>", !"air.arg_name", !"block"}
!6 = !{i32 6, !"air.texture", !"air.location_index", i32 5, i32 1, !"air.read", !"air.arg_type_name", !"texture_buffer<float, read>", !"air.arg_name", !"buffer"}
!7 = !{i32 7, !"air.texture", !"air.location_index", i32 6, i32 1, !"air.read", !"air.arg_type_name", !"texture2d_ms<float, read>", !"air.arg_name", !"samples"}
!8 = !{i32 8, !"air.texture", !"air.location_index", i32 40, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"absent"}
!9 = !{i32 9, !"air.texture", !"air.location_index", i32 127, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"high"}
!10 = !{}
!11 = !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !9}
!12 = !{ptr @sizes, !10, !11}
