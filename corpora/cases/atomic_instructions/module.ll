; LLVM's atomic instructions on integers, one after another on a cell that only one thread uses. The narrow cells of
; neighbouring threads share a word.
target triple = "air64_v26-apple-macosx14.0.0"

@shorts = addrspace(3) global [32 x i16] undef

define void @atomic_instructions(ptr addrspace(1) %longs, ptr addrspace(1) %out, i32 %id) {
  %own_long.cell = alloca i64
  %device_long.cell = getelementptr i64, ptr addrspace(1) %longs, i32 %id
  %bytes = getelementptr [5 x i64], ptr addrspace(1) %out, i32 32
  %device_byte.cell = getelementptr i8, ptr addrspace(1) %bytes, i32 %id
  %words = getelementptr i8, ptr addrspace(1) %bytes, i32 32
  %device_word.cell = getelementptr i32, ptr addrspace(1) %words, i32 %id
  %group_short.cell = getelementptr i16, ptr addrspace(3) @shorts, i32 %id
  %seed = load i64, ptr addrspace(1) %device_long.cell
  %own_long = call i64 @own_long(ptr %own_long.cell, i64 %seed)
  %to0 = getelementptr [5 x i64], ptr addrspace(1) %out, i32 %id, i32 0
  store i64 %own_long, ptr addrspace(1) %to0
  %device_byte = call i64 @device_byte(ptr addrspace(1) %device_byte.cell, i64 %seed)
  %to1 = getelementptr [5 x i64], ptr addrspace(1) %out, i32 %id, i32 1
  store i64 %device_byte, ptr addrspace(1) %to1
  %device_word = call i64 @device_word(ptr addrspace(1) %device_word.cell, i64 %seed)
  %to2 = getelementptr [5 x i64], ptr addrspace(1) %out, i32 %id, i32 2
  store i64 %device_word, ptr addrspace(1) %to2
  %device_long = call i64 @device_long(ptr addrspace(1) %device_long.cell, i64 %seed)
  %to3 = getelementptr [5 x i64], ptr addrspace(1) %out, i32 %id, i32 3
  store i64 %device_long, ptr addrspace(1) %to3
  %group_short = call i64 @group_short(ptr addrspace(3) %group_short.cell, i64 %seed)
  %to4 = getelementptr [5 x i64], ptr addrspace(1) %out, i32 %id, i32 4
  store i64 %group_short, ptr addrspace(1) %to4
  ret void
}

define i64 @own_long(ptr %cell, i64 %seed) {
  %x0 = freeze i64 %seed
  store atomic i64 %x0, ptr %cell monotonic, align 8
  %x1 = mul i64 %x0, 77
  %old0 = atomicrmw add ptr %cell, i64 %x1 monotonic
  %x2 = mul i64 %x1, 77
  %old1 = atomicrmw max ptr %cell, i64 %x2 monotonic
  %x3 = mul i64 %x2, 77
  %old2 = atomicrmw umin ptr %cell, i64 %x3 monotonic
  %x4 = mul i64 %x3, 77
  %old3 = atomicrmw sub ptr %cell, i64 %x4 monotonic
  %x5 = mul i64 %x4, 77
  %old4 = atomicrmw min ptr %cell, i64 %x5 monotonic
  %x6 = mul i64 %x5, 77
  %old5 = atomicrmw umax ptr %cell, i64 %x6 monotonic
  %x7 = mul i64 %x6, 77
  %old6 = atomicrmw xor ptr %cell, i64 %x7 monotonic
  %x8 = mul i64 %x7, 77
  %old7 = atomicrmw nand ptr %cell, i64 %x8 monotonic
  %x9 = mul i64 %x8, 77
  %old8 = atomicrmw or ptr %cell, i64 %x9 monotonic
  %x10 = mul i64 %x9, 77
  %old9 = atomicrmw and ptr %cell, i64 %x10 monotonic
  %x11 = mul i64 %x10, 77
  %old10 = atomicrmw uinc_wrap ptr %cell, i64 %x11 monotonic
  %x12 = mul i64 %x11, 77
  %old11 = atomicrmw udec_wrap ptr %cell, i64 %x12 monotonic
  %x13 = mul i64 %x12, 77
  %old12 = atomicrmw xchg ptr %cell, i64 %x13 monotonic
  %fails = cmpxchg ptr %cell, i64 %x0, i64 1 monotonic monotonic
  %works = cmpxchg weak volatile ptr %cell, i64 %x13, i64 -3 syncscope("singlethread") monotonic monotonic, align 8
  %last = load atomic i64, ptr %cell unordered, align 8
  %found = extractvalue { i64, i1 } %fails, 0
  %first = extractvalue { i64, i1 } %fails, 1
  %second = extractvalue { i64, i1 } %works, 1
  %one = select i1 %first, i64 5, i64 %found
  %other = select i1 %second, i64 %last, i64 6
  %hash0 = call i64 @mix.i64(i64 0, i64 %old0)
  %hash1 = call i64 @mix.i64(i64 %hash0, i64 %old1)
  %hash2 = call i64 @mix.i64(i64 %hash1, i64 %old2)
  %hash3 = call i64 @mix.i64(i64 %hash2, i64 %old3)
  %hash4 = call i64 @mix.i64(i64 %hash3, i64 %old4)
  %hash5 = call i64 @mix.i64(i64 %hash4, i64 %old5)
  %hash6 = call i64 @mix.i64(i64 %hash5, i64 %old6)
  %hash7 = call i64 @mix.i64(i64 %hash6, i64 %old7)
  %hash8 = call i64 @mix.i64(i64 %hash7, i64 %old8)
  %hash9 = call i64 @mix.i64(i64 %hash8, i64 %old9)
  %hash10 = call i64 @mix.i64(i64 %hash9, i64 %old10)
  %hash11 = call i64 @mix.i64(i64 %hash10, i64 %old11)
  %hash12 = call i64 @mix.i64(i64 %hash11, i64 %old12)
  %hash13 = call i64 @mix.i64(i64 %hash12, i64 %one)
  %hash14 = call i64 @mix.i64(i64 %hash13, i64 %other)
  ret i64 %hash14
}

define i64 @device_byte(ptr addrspace(1) %cell, i64 %seed) {
  %x0 = trunc i64 %seed to i8
  store atomic i8 %x0, ptr addrspace(1) %cell monotonic, align 1
  %x1 = mul i8 %x0, 77
  %old0 = atomicrmw add ptr addrspace(1) %cell, i8 %x1 monotonic
  %x2 = mul i8 %x1, 77
  %old1 = atomicrmw max ptr addrspace(1) %cell, i8 %x2 monotonic
  %x3 = mul i8 %x2, 77
  %old2 = atomicrmw umin ptr addrspace(1) %cell, i8 %x3 monotonic
  %x4 = mul i8 %x3, 77
  %old3 = atomicrmw sub ptr addrspace(1) %cell, i8 %x4 monotonic
  %x5 = mul i8 %x4, 77
  %old4 = atomicrmw min ptr addrspace(1) %cell, i8 %x5 monotonic
  %x6 = mul i8 %x5, 77
  %old5 = atomicrmw umax ptr addrspace(1) %cell, i8 %x6 monotonic
  %x7 = mul i8 %x6, 77
  %old6 = atomicrmw xor ptr addrspace(1) %cell, i8 %x7 monotonic
  %x8 = mul i8 %x7, 77
  %old7 = atomicrmw nand ptr addrspace(1) %cell, i8 %x8 monotonic
  %x9 = mul i8 %x8, 77
  %old8 = atomicrmw or ptr addrspace(1) %cell, i8 %x9 monotonic
  %x10 = mul i8 %x9, 77
  %old9 = atomicrmw and ptr addrspace(1) %cell, i8 %x10 monotonic
  %x11 = mul i8 %x10, 77
  %old10 = atomicrmw uinc_wrap ptr addrspace(1) %cell, i8 %x11 monotonic
  %x12 = mul i8 %x11, 77
  %old11 = atomicrmw udec_wrap ptr addrspace(1) %cell, i8 %x12 monotonic
  %x13 = mul i8 %x12, 77
  %old12 = atomicrmw xchg ptr addrspace(1) %cell, i8 %x13 monotonic
  %fails = cmpxchg ptr addrspace(1) %cell, i8 %x0, i8 1 monotonic monotonic
  %works = cmpxchg weak volatile ptr addrspace(1) %cell, i8 %x13, i8 -3 syncscope("singlethread") monotonic monotonic, align 1
  %last = load atomic i8, ptr addrspace(1) %cell unordered, align 1
  %found = extractvalue { i8, i1 } %fails, 0
  %first = extractvalue { i8, i1 } %fails, 1
  %second = extractvalue { i8, i1 } %works, 1
  %one = select i1 %first, i8 5, i8 %found
  %other = select i1 %second, i8 %last, i8 6
  %hash0 = call i64 @mix.i8(i64 0, i8 %old0)
  %hash1 = call i64 @mix.i8(i64 %hash0, i8 %old1)
  %hash2 = call i64 @mix.i8(i64 %hash1, i8 %old2)
  %hash3 = call i64 @mix.i8(i64 %hash2, i8 %old3)
  %hash4 = call i64 @mix.i8(i64 %hash3, i8 %old4)
  %hash5 = call i64 @mix.i8(i64 %hash4, i8 %old5)
  %hash6 = call i64 @mix.i8(i64 %hash5, i8 %old6)
  %hash7 = call i64 @mix.i8(i64 %hash6, i8 %old7)
  %hash8 = call i64 @mix.i8(i64 %hash7, i8 %old8)
  %hash9 = call i64 @mix.i8(i64 %hash8, i8 %old9)
  %hash10 = call i64 @mix.i8(i64 %hash9, i8 %old10)
  %hash11 = call i64 @mix.i8(i64 %hash10, i8 %old11)
  %hash12 = call i64 @mix.i8(i64 %hash11, i8 %old12)
  %hash13 = call i64 @mix.i8(i64 %hash12, i8 %one)
  %hash14 = call i64 @mix.i8(i64 %hash13, i8 %other)
  ret i64 %hash14
}

define i64 @device_word(ptr addrspace(1) %cell, i64 %seed) {
  %x0 = trunc i64 %seed to i32
  store atomic i32 %x0, ptr addrspace(1) %cell monotonic, align 4
  %x1 = mul i32 %x0, 77
  %old0 = atomicrmw add ptr addrspace(1) %cell, i32 %x1 monotonic
  %x2 = mul i32 %x1, 77
  %old1 = atomicrmw max ptr addrspace(1) %cell, i32 %x2 acquire
  %x3 = mul i32 %x2, 77
  %old2 = atomicrmw umin ptr addrspace(1) %cell, i32 %x3 release
  %x4 = mul i32 %x3, 77
  %old3 = atomicrmw sub ptr addrspace(1) %cell, i32 %x4 acq_rel
  %x5 = mul i32 %x4, 77
  %old4 = atomicrmw min ptr addrspace(1) %cell, i32 %x5 seq_cst
  %x6 = mul i32 %x5, 77
  %old5 = atomicrmw umax ptr addrspace(1) %cell, i32 %x6 monotonic
  %x7 = mul i32 %x6, 77
  %old6 = atomicrmw xor ptr addrspace(1) %cell, i32 %x7 acquire
  %x8 = mul i32 %x7, 77
  %old7 = atomicrmw nand ptr addrspace(1) %cell, i32 %x8 release
  %x9 = mul i32 %x8, 77
  %old8 = atomicrmw or ptr addrspace(1) %cell, i32 %x9 acq_rel
  %x10 = mul i32 %x9, 77
  %old9 = atomicrmw and ptr addrspace(1) %cell, i32 %x10 seq_cst
  %x11 = mul i32 %x10, 77
  %old10 = atomicrmw uinc_wrap ptr addrspace(1) %cell, i32 %x11 monotonic
  %x12 = mul i32 %x11, 77
  %old11 = atomicrmw udec_wrap ptr addrspace(1) %cell, i32 %x12 acquire
  %x13 = mul i32 %x12, 77
  %old12 = atomicrmw xchg ptr addrspace(1) %cell, i32 %x13 release
  %fails = cmpxchg ptr addrspace(1) %cell, i32 %x0, i32 1 monotonic monotonic
  %works = cmpxchg weak volatile ptr addrspace(1) %cell, i32 %x13, i32 -3 syncscope("singlethread") monotonic monotonic, align 4
  %last = load atomic i32, ptr addrspace(1) %cell unordered, align 4
  %found = extractvalue { i32, i1 } %fails, 0
  %first = extractvalue { i32, i1 } %fails, 1
  %second = extractvalue { i32, i1 } %works, 1
  %one = select i1 %first, i32 5, i32 %found
  %other = select i1 %second, i32 %last, i32 6
  %hash0 = call i64 @mix.i32(i64 0, i32 %old0)
  %hash1 = call i64 @mix.i32(i64 %hash0, i32 %old1)
  %hash2 = call i64 @mix.i32(i64 %hash1, i32 %old2)
  %hash3 = call i64 @mix.i32(i64 %hash2, i32 %old3)
  %hash4 = call i64 @mix.i32(i64 %hash3, i32 %old4)
  %hash5 = call i64 @mix.i32(i64 %hash4, i32 %old5)
  %hash6 = call i64 @mix.i32(i64 %hash5, i32 %old6)
  %hash7 = call i64 @mix.i32(i64 %hash6, i32 %old7)
  %hash8 = call i64 @mix.i32(i64 %hash7, i32 %old8)
  %hash9 = call i64 @mix.i32(i64 %hash8, i32 %old9)
  %hash10 = call i64 @mix.i32(i64 %hash9, i32 %old10)
  %hash11 = call i64 @mix.i32(i64 %hash10, i32 %old11)
  %hash12 = call i64 @mix.i32(i64 %hash11, i32 %old12)
  %hash13 = call i64 @mix.i32(i64 %hash12, i32 %one)
  %hash14 = call i64 @mix.i32(i64 %hash13, i32 %other)
  ret i64 %hash14
}

define i64 @device_long(ptr addrspace(1) %cell, i64 %seed) {
  %x0 = freeze i64 %seed
  store atomic i64 %x0, ptr addrspace(1) %cell monotonic, align 8
  %x1 = mul i64 %x0, 77
  %old0 = atomicrmw add ptr addrspace(1) %cell, i64 %x1 monotonic
  %x2 = mul i64 %x1, 77
  %old1 = atomicrmw max ptr addrspace(1) %cell, i64 %x2 monotonic
  %x3 = mul i64 %x2, 77
  %old2 = atomicrmw umin ptr addrspace(1) %cell, i64 %x3 monotonic
  %x4 = mul i64 %x3, 77
  %old3 = atomicrmw sub ptr addrspace(1) %cell, i64 %x4 monotonic
  %x5 = mul i64 %x4, 77
  %old4 = atomicrmw min ptr addrspace(1) %cell, i64 %x5 monotonic
  %x6 = mul i64 %x5, 77
  %old5 = atomicrmw umax ptr addrspace(1) %cell, i64 %x6 monotonic
  %x7 = mul i64 %x6, 77
  %old6 = atomicrmw xor ptr addrspace(1) %cell, i64 %x7 monotonic
  %x8 = mul i64 %x7, 77
  %old7 = atomicrmw nand ptr addrspace(1) %cell, i64 %x8 monotonic
  %x9 = mul i64 %x8, 77
  %old8 = atomicrmw or ptr addrspace(1) %cell, i64 %x9 monotonic
  %x10 = mul i64 %x9, 77
  %old9 = atomicrmw and ptr addrspace(1) %cell, i64 %x10 monotonic
  %x11 = mul i64 %x10, 77
  %old10 = atomicrmw uinc_wrap ptr addrspace(1) %cell, i64 %x11 monotonic
  %x12 = mul i64 %x11, 77
  %old11 = atomicrmw udec_wrap ptr addrspace(1) %cell, i64 %x12 monotonic
  %x13 = mul i64 %x12, 77
  %old12 = atomicrmw xchg ptr addrspace(1) %cell, i64 %x13 monotonic
  %fails = cmpxchg ptr addrspace(1) %cell, i64 %x0, i64 1 monotonic monotonic
  %works = cmpxchg weak volatile ptr addrspace(1) %cell, i64 %x13, i64 -3 syncscope("singlethread") monotonic monotonic, align 8
  %last = load atomic i64, ptr addrspace(1) %cell unordered, align 8
  %found = extractvalue { i64, i1 } %fails, 0
  %first = extractvalue { i64, i1 } %fails, 1
  %second = extractvalue { i64, i1 } %works, 1
  %one = select i1 %first, i64 5, i64 %found
  %other = select i1 %second, i64 %last, i64 6
  %hash0 = call i64 @mix.i64(i64 0, i64 %old0)
  %hash1 = call i64 @mix.i64(i64 %hash0, i64 %old1)
  %hash2 = call i64 @mix.i64(i64 %hash1, i64 %old2)
  %hash3 = call i64 @mix.i64(i64 %hash2, i64 %old3)
  %hash4 = call i64 @mix.i64(i64 %hash3, i64 %old4)
  %hash5 = call i64 @mix.i64(i64 %hash4, i64 %old5)
  %hash6 = call i64 @mix.i64(i64 %hash5, i64 %old6)
  %hash7 = call i64 @mix.i64(i64 %hash6, i64 %old7)
  %hash8 = call i64 @mix.i64(i64 %hash7, i64 %old8)
  %hash9 = call i64 @mix.i64(i64 %hash8, i64 %old9)
  %hash10 = call i64 @mix.i64(i64 %hash9, i64 %old10)
  %hash11 = call i64 @mix.i64(i64 %hash10, i64 %old11)
  %hash12 = call i64 @mix.i64(i64 %hash11, i64 %old12)
  %hash13 = call i64 @mix.i64(i64 %hash12, i64 %one)
  %hash14 = call i64 @mix.i64(i64 %hash13, i64 %other)
  ret i64 %hash14
}

define i64 @group_short(ptr addrspace(3) %cell, i64 %seed) {
  %x0 = trunc i64 %seed to i16
  store atomic i16 %x0, ptr addrspace(3) %cell monotonic, align 2
  %x1 = mul i16 %x0, 77
  %old0 = atomicrmw add ptr addrspace(3) %cell, i16 %x1 monotonic
  %x2 = mul i16 %x1, 77
  %old1 = atomicrmw max ptr addrspace(3) %cell, i16 %x2 monotonic
  %x3 = mul i16 %x2, 77
  %old2 = atomicrmw umin ptr addrspace(3) %cell, i16 %x3 monotonic
  %x4 = mul i16 %x3, 77
  %old3 = atomicrmw sub ptr addrspace(3) %cell, i16 %x4 monotonic
  %x5 = mul i16 %x4, 77
  %old4 = atomicrmw min ptr addrspace(3) %cell, i16 %x5 monotonic
  %x6 = mul i16 %x5, 77
  %old5 = atomicrmw umax ptr addrspace(3) %cell, i16 %x6 monotonic
  %x7 = mul i16 %x6, 77
  %old6 = atomicrmw xor ptr addrspace(3) %cell, i16 %x7 monotonic
  %x8 = mul i16 %x7, 77
  %old7 = atomicrmw nand ptr addrspace(3) %cell, i16 %x8 monotonic
  %x9 = mul i16 %x8, 77
  %old8 = atomicrmw or ptr addrspace(3) %cell, i16 %x9 monotonic
  %x10 = mul i16 %x9, 77
  %old9 = atomicrmw and ptr addrspace(3) %cell, i16 %x10 monotonic
  %x11 = mul i16 %x10, 77
  %old10 = atomicrmw uinc_wrap ptr addrspace(3) %cell, i16 %x11 monotonic
  %x12 = mul i16 %x11, 77
  %old11 = atomicrmw udec_wrap ptr addrspace(3) %cell, i16 %x12 monotonic
  %x13 = mul i16 %x12, 77
  %old12 = atomicrmw xchg ptr addrspace(3) %cell, i16 %x13 monotonic
  %fails = cmpxchg ptr addrspace(3) %cell, i16 %x0, i16 1 monotonic monotonic
  %works = cmpxchg weak volatile ptr addrspace(3) %cell, i16 %x13, i16 -3 syncscope("singlethread") monotonic monotonic, align 2
  %last = load atomic i16, ptr addrspace(3) %cell unordered, align 2
  %found = extractvalue { i16, i1 } %fails, 0
  %first = extractvalue { i16, i1 } %fails, 1
  %second = extractvalue { i16, i1 } %works, 1
  %one = select i1 %first, i16 5, i16 %found
  %other = select i1 %second, i16 %last, i16 6
  %hash0 = call i64 @mix.i16(i64 0, i16 %old0)
  %hash1 = call i64 @mix.i16(i64 %hash0, i16 %old1)
  %hash2 = call i64 @mix.i16(i64 %hash1, i16 %old2)
  %hash3 = call i64 @mix.i16(i64 %hash2, i16 %old3)
  %hash4 = call i64 @mix.i16(i64 %hash3, i16 %old4)
  %hash5 = call i64 @mix.i16(i64 %hash4, i16 %old5)
  %hash6 = call i64 @mix.i16(i64 %hash5, i16 %old6)
  %hash7 = call i64 @mix.i16(i64 %hash6, i16 %old7)
  %hash8 = call i64 @mix.i16(i64 %hash7, i16 %old8)
  %hash9 = call i64 @mix.i16(i64 %hash8, i16 %old9)
  %hash10 = call i64 @mix.i16(i64 %hash9, i16 %old10)
  %hash11 = call i64 @mix.i16(i64 %hash10, i16 %old11)
  %hash12 = call i64 @mix.i16(i64 %hash11, i16 %old12)
  %hash13 = call i64 @mix.i16(i64 %hash12, i16 %one)
  %hash14 = call i64 @mix.i16(i64 %hash13, i16 %other)
  ret i64 %hash14
}

define i64 @mix.i8(i64 %hash, i8 %x) {
  %wide = zext i8 %x to i64
  %scaled = mul i64 %hash, 1000003
  %sum = add i64 %scaled, %wide
  ret i64 %sum
}

define i64 @mix.i16(i64 %hash, i16 %x) {
  %wide = zext i16 %x to i64
  %scaled = mul i64 %hash, 1000003
  %sum = add i64 %scaled, %wide
  ret i64 %sum
}

define i64 @mix.i32(i64 %hash, i32 %x) {
  %wide = zext i32 %x to i64
  %scaled = mul i64 %hash, 1000003
  %sum = add i64 %scaled, %wide
  ret i64 %sum
}

define i64 @mix.i64(i64 %hash, i64 %x) {
  %scaled = mul i64 %hash, 1000003
  %sum = add i64 %scaled, %x
  ret i64 %sum
}

!air.kernel = !{!0}

!0 = !{ptr @atomic_instructions, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"longs"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
