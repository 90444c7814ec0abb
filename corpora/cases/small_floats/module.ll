; The float intrinsics that the translator expands, on a float of each class, and a vector of bits in memory.
target triple = "air64_v26-apple-macosx14.0.0"

define void @small_floats(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from, align 4
  %next = add i32 %id, 1
  %any = mul i32 %next, u0x1234567
  %word = and i32 %any, u0xBFEFFDFF
  %small = call <3 x float> @air.unpack.unorm.rg11b10f.v3f32(i32 %word)
  %shared = call <3 x float> @air.unpack.unorm.rgb9e5.v3f32(i32 %word)
  %is0 = call i1 @llvm.is.fpclass.f32(float %x, i32 682)
  %v0 = insertelement <8 x i1> zeroinitializer, i1 %is0, i32 0
  %is1 = call i1 @llvm.is.fpclass.f32(float %x, i32 204)
  %v1 = insertelement <8 x i1> %v0, i1 %is1, i32 1
  %is2 = call i1 @llvm.is.fpclass.f32(float %x, i32 240)
  %v2 = insertelement <8 x i1> %v1, i1 %is2, i32 2
  %is3 = call i1 @llvm.is.fpclass.f32(float %x, i32 768)
  %v3 = insertelement <8 x i1> %v2, i1 %is3, i32 3
  %max = call float @llvm.maximum.f32(float %x, float -0.0)
  %nan = fcmp uno float %max, %max
  %v4 = insertelement <8 x i1> %v3, i1 %nan, i32 4
  %larger = select i1 %nan, float 0.0, float %max
  %to0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id, i32 0
  store <3 x float> %small, ptr addrspace(1) %to0, align 4
  %to3 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id, i32 3
  store <3 x float> %shared, ptr addrspace(1) %to3, align 4
  %to6 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id, i32 6
  store <8 x i1> %v4, ptr addrspace(1) %to6, align 4
  %to7 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %id, i32 7
  store float %larger, ptr addrspace(1) %to7, align 4
  ret void
}

declare <3 x float> @air.unpack.unorm.rg11b10f.v3f32(i32)
declare <3 x float> @air.unpack.unorm.rgb9e5.v3f32(i32)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare float @llvm.maximum.f32(float, float)

!air.kernel = !{!0}

!0 = !{ptr @small_floats, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
