; Writes to each shape and to levels, writes out of range, and a read of what was written.

target triple = "air64_v26-apple-macosx14.0.0"

define void @writes(ptr addrspace(1) %out, ptr addrspace(1) %given, ptr addrspace(1) %plane, ptr addrspace(1) %line, ptr addrspace(1) %buffer, ptr addrspace(1) %cubes, ptr addrspace(1) %bytes, ptr addrspace(1) %both) {
  %level = load i32, ptr addrspace(1) %given, align 4
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %plane, <2 x i32> <i32 2, i32 0>, <4 x float> <float 1.0, float 0.0, float 0.0, float 0.0>, i32 0, i32 2)
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %plane, <2 x i32> <i32 1, i32 0>, <4 x float> <float 2.0, float 0.0, float 0.0, float 0.0>, i32 1, i32 2)
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %plane, <2 x i32> <i32 0, i32 0>, <4 x float> <float 3.0, float 0.0, float 0.0, float 0.0>, i32 %level, i32 2)
  ; These two are dropped.
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %plane, <2 x i32> <i32 4, i32 0>, <4 x float> <float 4.0, float 0.0, float 0.0, float 0.0>, i32 0, i32 2)
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %plane, <2 x i32> <i32 0, i32 0>, <4 x float> <float 5.0, float 0.0, float 0.0, float 0.0>, i32 3, i32 2)
  call void @air.write_texture_1d.v4f16(ptr addrspace(1) %line, i32 1, <4 x half> <half 0xH3C00, half 0xH4000, half 0xH0000, half 0xH0000>, i32 0, i32 2)
  call void @air.write_texture_buffer_1d.s.v4i32(ptr addrspace(1) %buffer, i32 2, <4 x i32> <i32 -5, i32 0, i32 0, i32 0>, i32 2)
  call void @air.write_texture_cube_array.u.v4i32(ptr addrspace(1) %cubes, <2 x i32> <i32 0, i32 0>, i32 3, i32 1, <4 x i32> <i32 9, i32 0, i32 0, i32 0>, i32 0, i32 2)
  call void @air.write_texture_3d.v4f32(ptr addrspace(1) %bytes, <3 x i32> <i32 0, i32 0, i32 1>, <4 x float> <float 1.0, float -3.0, float 7.0, float 0.0>, i32 0, i32 2)
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %both, <2 x i32> <i32 1, i32 0>, <4 x float> <float 6.0, float 0.0, float 0.0, float 0.0>, i32 0, i32 3)
  call void @air.fence_texture_2d(ptr addrspace(1) %both)
  %again.both = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %both, <2 x i32> <i32 1, i32 0>, i32 0, i32 3)
  %again = extractvalue { <4 x float>, i8 } %again.both, 0
  %again.r = extractelement <4 x float> %again, i64 0
  %again.at = getelementptr inbounds float, ptr addrspace(1) %out, i64 0
  store float %again.r, ptr addrspace(1) %again.at, align 4
  ret void
}

declare void @air.write_texture_2d.v4f32(ptr addrspace(1), <2 x i32>, <4 x float>, i32, i32)
declare void @air.write_texture_1d.v4f16(ptr addrspace(1), i32, <4 x half>, i32, i32)
declare void @air.write_texture_buffer_1d.s.v4i32(ptr addrspace(1), i32, <4 x i32>, i32)
declare void @air.write_texture_cube_array.u.v4i32(ptr addrspace(1), <2 x i32>, i32, i32, <4 x i32>, i32, i32)
declare void @air.write_texture_3d.v4f32(ptr addrspace(1), <3 x i32>, <4 x float>, i32, i32)
declare void @air.fence_texture_2d(ptr addrspace(1))
declare { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1), <2 x i32>, i32, i32)

!air.kernel = !{!10}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!1 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.arg_type_name", !"uint", !"air.arg_name", !"given"}
!2 = !{i32 2, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.write", !"air.arg_type_name", !"texture2d<float, write>", !"air.arg_name", !"plane"}
!3 = !{i32 3, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.write", !"air.arg_type_name", !"texture1d<half, write>", !"air.arg_name", !"line"}
!4 = !{i32 4, !"air.texture", !"air.location_index", i32 2, i32 1, !"air.write", !"air.arg_type_name", !"texture_buffer<int, write>", !"air.arg_name", !"buffer"}
!5 = !{i32 5, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.write", !"air.arg_type_name", !"texturecube_array<uint, write>", !"air.arg_name", !"cubes"}
!6 = !{i32 6, !"air.texture", !"air.location_index", i32 4, i32 1, !"air.write", !"air.arg_type_name", !"texture3d<float, write>", !"air.arg_name", !"bytes"}
!7 = !{i32 7, !"air.texture", !"air.location_index", i32 5, i32 1, !"air.read_write", !"air.arg_type_name", !"texture2d<float, read_write>", !"air.arg_name", !"both"}
!8 = !{}
!9 = !{!0, !1, !2, !3, !4, !5, !6, !7}
!10 = !{ptr @writes, !8, !9}
