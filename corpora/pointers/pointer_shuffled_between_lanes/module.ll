; Neighbouring lanes swap their buffer pointers, as two words each.
target triple = "air64_v27-apple-macosx15.0.0"

declare <2 x i32> @air.simd_shuffle_xor.u.v2i32(<2 x i32>, i16)

define void @pointer_shuffled_between_lanes(ptr addrspace(1) %out, ptr addrspace(1) %evens, ptr addrspace(1) %odds, i32 %id) {
  %odd = trunc i32 %id to i1
  %buffer = select i1 %odd, ptr addrspace(1) %odds, ptr addrspace(1) %evens
  %own = getelementptr inbounds i32, ptr addrspace(1) %buffer, i32 %id
  %bits = ptrtoint ptr addrspace(1) %own to i64
  %words = bitcast i64 %bits to <2 x i32>
  %swapped = call <2 x i32> @air.simd_shuffle_xor.u.v2i32(<2 x i32> %words, i16 1)
  %others = bitcast <2 x i32> %swapped to i64
  %p = inttoptr i64 %others to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %p, align 4
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %v, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @pointer_shuffled_between_lanes, !{}, !{!1, !2, !3, !4}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1}
!4 = !{i32 3, !"air.thread_position_in_grid"}
