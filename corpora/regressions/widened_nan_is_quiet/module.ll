; Converting a signalling NaN sets its quiet bit.
target triple = "air64_v26-apple-macosx14.0.0"

define void @widened_nan_is_quiet(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %narrow = load half, ptr addrspace(1) %from, align 4
  %wide = fpext half %narrow to float
  %bits = bitcast float %wide to i32
  %top = and i32 %bits, 2143289344
  store i32 %top, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @widened_nan_is_quiet, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
