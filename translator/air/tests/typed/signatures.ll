; One barrier of AIR 2.9 brings the module to that version, and every older signature with it.
target triple = "air64_v26-apple-macosx14.0.0"

; Address mode 4 on each axis, with a white border.
@sampler = internal addrspace(2) constant i64 144115188075856164

define void @f(ptr addrspace(1) %texture, ptr addrspace(1) %samples, ptr addrspace(3) %shared, <2 x i16> %xy, i1 %transposes) {
  call void @air.wg.barrier(i32 2, i32 5, i32 1)
  call void @air.simdgroup.barrier(i32 2, i32 1)
  %old = call i32 @air.atomic.local.add.i32(ptr addrspace(3) %shared, i32 1, i32 0)
  %matrix = call <64 x half> @air.simdgroup_matrix_8x8_load.v64f16.p3(ptr addrspace(3) %shared, i64 24, <2 x i64> <i64 1, i64 2>, i1 %transposes)
  %sampled = call <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1) %texture, ptr addrspace(2) @sampler, <2 x float> zeroinitializer, i1 true, <2 x i32> zeroinitializer, i1 true, float 1.0)
  %read = call <4 x float> @air.read_texture_2d.v4f32(ptr addrspace(1) %texture, <2 x i16> %xy, i16 3)
  %one = call { <4 x float>, i8 } @air.read_texture_2d_ms.v4f32(ptr addrspace(1) %samples, ptr addrspace(2) null, <2 x i32> <i32 4, i32 5>, <2 x i32> <i32 1, i32 -1>, i32 2, i32 1)
  %ballot = call i16 @air.quad_ballot.i16(i1 %transposes)
  %sum = fadd <4 x float> %sampled, %read
  ret void
}

declare void @air.wg.barrier(i32, i32, i32)
declare void @air.simdgroup.barrier(i32, i32)
declare i32 @air.atomic.local.add.i32(ptr addrspace(3), i32, i32)
declare i16 @air.quad_ballot.i16(i1)
declare <64 x half> @air.simdgroup_matrix_8x8_load.v64f16.p3(ptr addrspace(3), i64, <2 x i64>, i1)
declare <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float)
declare <4 x float> @air.read_texture_2d.v4f32(ptr addrspace(1), <2 x i16>, i16)
declare { <4 x float>, i8 } @air.read_texture_2d_ms.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x i32>, <2 x i32>, i32, i32)

!air.sampler_states = !{!0}
!0 = !{!"air.sampler_state", ptr addrspace(2) @sampler}
