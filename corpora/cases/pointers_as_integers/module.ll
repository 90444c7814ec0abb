; Pointers travel as integers: through a shuffle, into and out of indexed arrays, and through a helper.
target triple = "air64_v26-apple-macosx14.0.0"

@tile = addrspace(3) global [4 x i32] undef, align 4

define void @pointers_as_integers(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %later = getelementptr i32, ptr addrspace(1) %from, i32 4
  %own = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 3
  %x = load i32, ptr addrspace(1) %from, align 4
  %bit = and i32 %id, 1
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %x, ptr addrspace(3) %slot, align 4
  call void @air.wg.barrier(i32 2, i32 1)
  %slot.number = ptrtoint ptr addrspace(3) %slot to i64
  %other.number = call i64 @air.simd_shuffle_xor.u.i64(i64 %slot.number, i16 1)
  %other = inttoptr i64 %other.number to ptr addrspace(3)
  %shuffled = load i32, ptr addrspace(3) %other, align 4
  %a = alloca [2 x ptr addrspace(1)], align 8
  %a.1 = getelementptr ptr addrspace(1), ptr %a, i32 1
  %a.bit = getelementptr ptr addrspace(1), ptr %a, i32 %bit
  %later.number = ptrtoint ptr addrspace(1) %later to i64
  store ptr addrspace(1) %own, ptr %a, align 8
  store i64 %later.number, ptr %a.1, align 8
  %from.a = load ptr addrspace(1), ptr %a.bit, align 8
  %stored = load i32, ptr addrspace(1) %from.a, align 4
  %b = alloca [2 x ptr addrspace(1)], align 8
  %b.1 = getelementptr ptr addrspace(1), ptr %b, i32 1
  %b.bit = getelementptr ptr addrspace(1), ptr %b, i32 %bit
  store ptr addrspace(1) %own, ptr %b, align 8
  store ptr addrspace(1) %from, ptr %b.1, align 8
  %copy = load i64, ptr %b.bit, align 8
  %c = alloca [2 x ptr addrspace(1)], align 8
  %c.bit = getelementptr ptr addrspace(1), ptr %c, i32 %bit
  store ptr addrspace(1) %own, ptr %c.bit, align 8
  store i64 %copy, ptr %c.bit, align 8
  %from.c = load ptr addrspace(1), ptr %c.bit, align 8
  %copied = load i32, ptr addrspace(1) %from.c, align 4
  %pair = alloca <2 x i32>, align 8
  store <2 x i32> <i32 5, i32 6>, ptr %pair, align 8
  %pair.number = ptrtoint ptr %pair to i64
  %second.number = call i64 @next_word(i64 %pair.number)
  %second = inttoptr i64 %second.number to ptr
  %passed = load i32, ptr %second, align 4
  %to0 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 0
  store i32 %shuffled, ptr addrspace(1) %to0, align 4
  %to1 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 1
  store i32 %stored, ptr addrspace(1) %to1, align 4
  %to2 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 2
  store i32 %copied, ptr addrspace(1) %to2, align 4
  %to3 = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %id, i32 3
  store i32 %passed, ptr addrspace(1) %to3, align 4
  ret void
}

define internal i64 @next_word(i64 %address) {
  %next = add i64 %address, 4
  ret i64 %next
}

declare void @air.wg.barrier(i32, i32)
declare i64 @air.simd_shuffle_xor.u.i64(i64, i16)

!air.kernel = !{!0}

!0 = !{ptr @pointers_as_integers, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
