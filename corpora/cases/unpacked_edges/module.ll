; Both formats of small floats at the ends of their ranges, as floats and as halves. A NaN is stored as -1.
target triple = "air64_v26-apple-macosx14.0.0"

define void @unpacked_edges(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %row = getelementptr [12 x float], ptr addrspace(1) %out, i32 %id
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %word = load i32, ptr addrspace(1) %from, align 4
  %rg11b10f.float = call <3 x float> @air.unpack.unorm.rg11b10f.v3f32(i32 %word)
  %rg11b10f.float.nan = fcmp uno <3 x float> %rg11b10f.float, %rg11b10f.float
  %rg11b10f.float.kept = select <3 x i1> %rg11b10f.float.nan, <3 x float> <float -1.0, float -1.0, float -1.0>, <3 x float> %rg11b10f.float
  %to0 = getelementptr float, ptr addrspace(1) %row, i32 0
  store <3 x float> %rg11b10f.float.kept, ptr addrspace(1) %to0, align 4
  %rg11b10f.half = call <3 x half> @air.unpack.unorm.rg11b10f.v3f16(i32 %word)
  %rg11b10f.half.wide = fpext <3 x half> %rg11b10f.half to <3 x float>
  %rg11b10f.half.wide.nan = fcmp uno <3 x float> %rg11b10f.half.wide, %rg11b10f.half.wide
  %rg11b10f.half.wide.kept = select <3 x i1> %rg11b10f.half.wide.nan, <3 x float> <float -1.0, float -1.0, float -1.0>, <3 x float> %rg11b10f.half.wide
  %to3 = getelementptr float, ptr addrspace(1) %row, i32 3
  store <3 x float> %rg11b10f.half.wide.kept, ptr addrspace(1) %to3, align 4
  %rgb9e5.float = call <3 x float> @air.unpack.unorm.rgb9e5.v3f32(i32 %word)
  %to6 = getelementptr float, ptr addrspace(1) %row, i32 6
  store <3 x float> %rgb9e5.float, ptr addrspace(1) %to6, align 4
  %rgb9e5.half = call <3 x half> @air.unpack.unorm.rgb9e5.v3f16(i32 %word)
  %rgb9e5.half.wide = fpext <3 x half> %rgb9e5.half to <3 x float>
  %to9 = getelementptr float, ptr addrspace(1) %row, i32 9
  store <3 x float> %rgb9e5.half.wide, ptr addrspace(1) %to9, align 4
  ret void
}

declare <3 x float> @air.unpack.unorm.rg11b10f.v3f32(i32)
declare <3 x half> @air.unpack.unorm.rg11b10f.v3f16(i32)
declare <3 x float> @air.unpack.unorm.rgb9e5.v3f32(i32)
declare <3 x half> @air.unpack.unorm.rgb9e5.v3f16(i32)

!air.kernel = !{!0}

!0 = !{ptr @unpacked_edges, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
