; LLVM's reductions of floats, on values whose sum and product depend on the order.
target triple = "air64_v26-apple-macosx14.0.0"

define void @ordered_reductions(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %row = getelementptr [2 x float], ptr addrspace(1) %out, i32 %id
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %start = load float, ptr addrspace(1) %from, align 4
  %next = getelementptr float, ptr addrspace(1) %from, i32 1
  %rest = load <3 x float>, ptr addrspace(1) %next, align 4
  %sum = call float @llvm.vector.reduce.fadd.v3f32(float %start, <3 x float> %rest)
  %to0 = getelementptr float, ptr addrspace(1) %row, i32 0
  store float %sum, ptr addrspace(1) %to0, align 4
  %product = call float @llvm.vector.reduce.fmul.v3f32(float %start, <3 x float> %rest)
  %to1 = getelementptr float, ptr addrspace(1) %row, i32 1
  store float %product, ptr addrspace(1) %to1, align 4
  ret void
}

declare float @llvm.vector.reduce.fadd.v3f32(float, <3 x float>)
declare float @llvm.vector.reduce.fmul.v3f32(float, <3 x float>)

!air.kernel = !{!0}

!0 = !{ptr @ordered_reductions, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
