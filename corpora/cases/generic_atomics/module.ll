; Atomic instructions through a pointer that is in thread memory for some threads and in a buffer for others, and
; on pointers.
target triple = "air64_v26-apple-macosx14.0.0"

define void @generic_atomics(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %own = alloca [2 x i32]
  %first = alloca i32
  %second = alloca i32
  %slot = alloca ptr
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %row = getelementptr [6 x i32], ptr addrspace(1) %out, i32 %id
  %shared = addrspacecast ptr addrspace(1) %row to ptr
  store [2 x i32] zeroinitializer, ptr %own
  %is.odd = trunc i32 %id to i1
  %cell = select i1 %is.odd, ptr %shared, ptr %own
  atomicrmw add ptr %cell, i32 %x monotonic
  %high = getelementptr i8, ptr %cell, i32 2
  atomicrmw nand ptr %high, i16 3855 monotonic
  %real = getelementptr i32, ptr %cell, i32 1
  atomicrmw fadd ptr %real, float 2.5 monotonic
  %both = load [2 x i32], ptr %own
  %to2 = getelementptr i32, ptr addrspace(1) %row, i32 2
  store [2 x i32] %both, ptr addrspace(1) %to2

  store i32 11, ptr %first
  store i32 22, ptr %second
  store atomic ptr null, ptr %slot monotonic, align 8
  %none = atomicrmw xchg ptr %slot, ptr %first monotonic
  %guess = select i1 %is.odd, ptr %first, ptr %second
  %pair = cmpxchg ptr %slot, ptr %guess, ptr %second monotonic monotonic
  %now = load atomic ptr, ptr %slot monotonic, align 8
  %value = load i32, ptr %now
  %to4 = getelementptr i32, ptr addrspace(1) %row, i32 4
  store i32 %value, ptr addrspace(1) %to4
  %was.null = icmp eq ptr %none, null
  %has.swapped = extractvalue { ptr, i1 } %pair, 1
  %flags = and i1 %was.null, %has.swapped
  %flags.word = zext i1 %flags to i32
  %to5 = getelementptr i32, ptr addrspace(1) %row, i32 5
  store i32 %flags.word, ptr addrspace(1) %to5
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @generic_atomics, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
