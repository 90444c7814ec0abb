; Matrix loads and stores in the form from AIR 2.8: dimensions, strides, origin.
; out = 2 * I + A * transpose(B), where A and B are tiles of one 8x16 input. Each lane also stores its own two cells.
target triple = "air64_v28-apple-macosx26.0.0"

define void @matrix_strides(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %right = getelementptr inbounds float, ptr addrspace(1) %in, i32 8
  %a = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %in, <2 x i64> <i64 8, i64 8>, <2 x i64> <i64 1, i64 16>, <2 x i64> zeroinitializer)
  %b = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %right, <2 x i64> <i64 8, i64 8>, <2 x i64> <i64 16, i64 1>, <2 x i64> zeroinitializer)
  %c = call <64 x float> @air.simdgroup_matrix_8x8_init_diag.v64f32.f32(float 2.0)
  %d = call <64 x float> @air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f32.v64f32.v64f32(<64 x float> %a, <64 x float> %b, <64 x float> %c)
  call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %d, ptr addrspace(1) %out, <2 x i64> <i64 10, i64 9>, <2 x i64> <i64 1, i64 10>, <2 x i64> <i64 2, i64 1>)
  %own = shufflevector <64 x float> %d, <64 x float> poison, <2 x i32> <i32 0, i32 1>
  %lanes = getelementptr inbounds float, ptr addrspace(1) %out, i32 90
  %to = getelementptr inbounds <2 x float>, ptr addrspace(1) %lanes, i32 %id
  store <2 x float> %own, ptr addrspace(1) %to, align 8
  ret void
}

declare <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1), <2 x i64>, <2 x i64>, <2 x i64>)
declare <64 x float> @air.simdgroup_matrix_8x8_init_diag.v64f32.f32(float)
declare <64 x float> @air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f32.v64f32.v64f32(<64 x float>, <64 x float>, <64 x float>)
declare void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float>, ptr addrspace(1), <2 x i64>, <2 x i64>, <2 x i64>)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 8, i32 0}
!1 = !{ptr @matrix_strides, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
