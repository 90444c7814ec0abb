; -0 + 0 is 0, and a negative number times 0 is -0.
target triple = "air64_v26-apple-macosx14.0.0"

define void @arithmetic_on_zero(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %from, align 4
  %sum = fadd float %x, 0.0
  store float %sum, ptr addrspace(1) %to, align 4
  %product = fmul float %x, 0.0
  %second = getelementptr inbounds float, ptr addrspace(1) %to, i32 2
  store float %product, ptr addrspace(1) %second, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @arithmetic_on_zero, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
