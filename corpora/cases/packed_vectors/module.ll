; Loads and stores of vectors whose elements are not whole bytes.
target triple = "air64_v26-apple-macosx14.0.0"

define void @packed_vectors(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %row = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %id
  %bits = load <8 x i1>, ptr addrspace(1) %from, align 4
  %bytes = sext <8 x i1> %bits to <8 x i8>
  %to0 = getelementptr i32, ptr addrspace(1) %row, i32 0
  store <8 x i8> %bytes, ptr addrspace(1) %to0, align 4
  %nibbles = load <4 x i4>, ptr addrspace(1) %from, align 4
  %raised = add <4 x i4> %nibbles, <i4 1, i4 2, i4 3, i4 4>
  %to2 = getelementptr i32, ptr addrspace(1) %row, i32 2
  store <4 x i4> %raised, ptr addrspace(1) %to2, align 4
  %dozens = load <4 x i12>, ptr addrspace(1) %from, align 4
  %reversed = shufflevector <4 x i12> %dozens, <4 x i12> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %to3 = getelementptr i32, ptr addrspace(1) %row, i32 3
  store <4 x i12> %reversed, ptr addrspace(1) %to3, align 4
  ret void
}



!air.kernel = !{!0}

!0 = !{ptr @packed_vectors, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
