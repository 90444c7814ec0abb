; A 13x7 grid in threadgroups of 10x5. Those at the edges are really smaller, so their threads form other
; simdgroups. Each thread stores its lane and the sum of the ids in its simdgroup.
target triple = "air64_v26-apple-macosx14.0.0"

define void @ragged_simd(ptr addrspace(1) %out, <2 x i32> %position, i32 %lane) {
  %x = extractelement <2 x i32> %position, i64 0
  %y = extractelement <2 x i32> %position, i64 1
  %row = mul i32 %y, 13
  %id = add i32 %row, %x
  %sum = call i32 @air.simd_sum.u.i32(i32 %id)
  %scaled = mul i32 %sum, 100
  %result = add i32 %scaled, %lane
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @air.simd_sum.u.i32(i32)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @ragged_simd, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint2", !"air.arg_name", !"position"}
!6 = !{i32 2, !"air.thread_index_in_simdgroup", !"air.arg_type_name", !"uint", !"air.arg_name", !"lane"}
