; A select, a phi and a conversion choose between a one and the zero of the other sign.
target triple = "air64_v26-apple-macosx14.0.0"

define void @chosen_zeros(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %bits = load <3 x i1>, ptr addrspace(1) %from, align 4
  %bit0 = extractelement <3 x i1> %bits, i32 0
  %bit1 = extractelement <3 x i1> %bits, i32 1
  %bit2 = extractelement <3 x i1> %bits, i32 2
  %converted = sitofp i1 %bit0 to float
  %selected = select i1 %bit1, float 1.0, float -0.0
  br i1 %bit2, label %set, label %join

set:
  br label %join

join:
  %joined = phi float [ 0.0, %set ], [ -1.0, %entry ]
  %to0 = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 0
  store float %converted, ptr addrspace(1) %to0, align 4
  %to1 = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 1
  store float %selected, ptr addrspace(1) %to1, align 4
  %to2 = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 2
  store float %joined, ptr addrspace(1) %to2, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @chosen_zeros, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
