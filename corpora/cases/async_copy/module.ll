; A 5x3 corner of a source with 7 elements a row goes into two 8x4 tiles: one filled with zeros, one with the edge.
target triple = "air64_v26-apple-macosx14.0.0"

@zeroed = internal addrspace(3) global [32 x float] undef, align 4
@clamped = internal addrspace(3) global [32 x float] undef, align 4

define void @async_copy(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %events = alloca [2 x ptr], align 8
  %first = call ptr @air.simdgroup_async_copy_2d.p3i8.p1i8(i64 4, i64 4, ptr addrspace(3) @zeroed, i64 8, i64 1, <2 x i64> <i64 8, i64 4>, ptr addrspace(1) %in, i64 7, i64 1, <2 x i64> <i64 5, i64 3>, <2 x i64> zeroinitializer, i32 0)
  %second = call ptr @air.simdgroup_async_copy_2d.p3i8.p1i8(i64 4, i64 4, ptr addrspace(3) @clamped, i64 8, i64 1, <2 x i64> <i64 8, i64 4>, ptr addrspace(1) %in, i64 7, i64 1, <2 x i64> <i64 5, i64 3>, <2 x i64> zeroinitializer, i32 1)
  %second.at = getelementptr inbounds ptr, ptr %events, i32 1
  store ptr %first, ptr %events, align 8
  store ptr %second, ptr %second.at, align 8
  call void @air.wait_simdgroup_events(i32 2, ptr %events)
  call void @air.wg.barrier(i32 2, i32 1)
  %a.at = getelementptr inbounds float, ptr addrspace(3) @zeroed, i32 %id
  %b.at = getelementptr inbounds float, ptr addrspace(3) @clamped, i32 %id
  %a = load float, ptr addrspace(3) %a.at, align 4
  %b = load float, ptr addrspace(3) %b.at, align 4
  %a.to = getelementptr inbounds float, ptr addrspace(1) %out, i32 %id
  %b.to = getelementptr inbounds float, ptr addrspace(1) %a.to, i32 32
  store float %a, ptr addrspace(1) %a.to, align 4
  store float %b, ptr addrspace(1) %b.to, align 4
  ret void
}

declare ptr @air.simdgroup_async_copy_2d.p3i8.p1i8(i64, i64, ptr addrspace(3), i64, i64, <2 x i64>, ptr addrspace(1), i64, i64, <2 x i64>, <2 x i64>, i32)
declare void @air.wait_simdgroup_events(i32, ptr)
declare void @air.wg.barrier(i32, i32)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @async_copy, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
