; All threads apply LLVM's atomic instructions to the same cells, in ways whose result no order changes.
target triple = "air64_v26-apple-macosx14.0.0"

@count = addrspace(3) global i8 undef, align 1

define void @contended_instructions(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
start:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %from
  %byte = trunc i32 %x to i8
  %short = trunc i32 %x to i16
  %real = uitofp i8 %byte to float
  store atomic i8 0, ptr addrspace(3) @count monotonic, align 1
  call void @air.wg.barrier(i32 2, i32 1)
  atomicrmw add ptr addrspace(3) @count, i8 %byte monotonic

  atomicrmw add ptr addrspace(1) %out, i8 %byte monotonic
  %at1 = getelementptr i8, ptr addrspace(1) %out, i32 1
  atomicrmw min ptr addrspace(1) %at1, i8 %byte monotonic
  %at2 = getelementptr i8, ptr addrspace(1) %out, i32 2
  atomicrmw sub ptr addrspace(1) %at2, i16 %short seq_cst
  %at4 = getelementptr i8, ptr addrspace(1) %out, i32 4
  atomicrmw uinc_wrap ptr addrspace(1) %at4, i32 9 acq_rel
  %at8 = getelementptr i8, ptr addrspace(1) %out, i32 8
  atomicrmw fadd ptr addrspace(1) %at8, float %real monotonic
  %at12 = getelementptr i8, ptr addrspace(1) %out, i32 12
  atomicrmw fmax ptr addrspace(1) %at12, float %real monotonic
  %at16 = getelementptr i8, ptr addrspace(1) %out, i32 16
  atomicrmw fsub ptr addrspace(1) %at16, half 1.0 monotonic
  fence seq_cst
  %at20 = getelementptr i8, ptr addrspace(1) %out, i32 20
  br label %attempt

attempt:
  %expected = phi i32 [ 0, %start ], [ %found, %attempt ]
  %tripled = mul i32 %expected, 3
  %new = add i32 %tripled, 1
  %pair = cmpxchg weak ptr addrspace(1) %at20, i32 %expected, i32 %new monotonic monotonic
  %found = extractvalue { i32, i1 } %pair, 0
  %is.done = extractvalue { i32, i1 } %pair, 1
  br i1 %is.done, label %done, label %attempt

done:
  call void @air.wg.barrier(i32 2, i32 1)
  %count = load atomic i8, ptr addrspace(3) @count acquire, align 1
  %at18 = getelementptr i8, ptr addrspace(1) %out, i32 18
  store atomic i8 %count, ptr addrspace(1) %at18 release, align 1
  ret void
}

declare void @air.wg.barrier(i32, i32)

!air.kernel = !{!0}

!0 = !{ptr @contended_instructions, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
