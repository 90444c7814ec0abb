; The two words of a threadgroup pointer are stored plainly and fetched by atomic exchanges.
target triple = "air64_v27-apple-macosx15.0.0"

@x = internal addrspace(3) global [4 x i32] undef, align 4
@y = internal addrspace(3) global [4 x i32] undef, align 4
@slots = internal addrspace(3) global [4 x i64] undef, align 8

declare i32 @air.atomic.local.xchg.i32(ptr addrspace(3), i32, i32, i32, i1)

define void @pointer_swapped_by_atomics(ptr addrspace(1) %out, i32 %id) {
  %in.x = getelementptr inbounds i32, ptr addrspace(3) @x, i32 %id
  %in.y = getelementptr inbounds i32, ptr addrspace(3) @y, i32 %id
  %x.value = add i32 %id, 10
  %y.value = add i32 %id, 20
  store i32 %x.value, ptr addrspace(3) %in.x, align 4
  store i32 %y.value, ptr addrspace(3) %in.y, align 4
  %odd = trunc i32 %id to i1
  %chosen = select i1 %odd, ptr addrspace(3) %in.y, ptr addrspace(3) %in.x
  %low.at = getelementptr inbounds i64, ptr addrspace(3) @slots, i32 %id
  %high.at = getelementptr inbounds i8, ptr addrspace(3) %low.at, i32 4
  store ptr addrspace(3) %chosen, ptr addrspace(3) %low.at, align 8
  %low = call i32 @air.atomic.local.xchg.i32(ptr addrspace(3) %low.at, i32 0, i32 0, i32 1, i1 true)
  %high = call i32 @air.atomic.local.xchg.i32(ptr addrspace(3) %high.at, i32 0, i32 0, i32 1, i1 true)
  %half = insertelement <2 x i32> undef, i32 %low, i32 0
  %words = insertelement <2 x i32> %half, i32 %high, i32 1
  %bits = bitcast <2 x i32> %words to i64
  %p = inttoptr i64 %bits to ptr addrspace(3)
  %v = load i32, ptr addrspace(3) %p, align 4
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %v, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @pointer_swapped_by_atomics, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
