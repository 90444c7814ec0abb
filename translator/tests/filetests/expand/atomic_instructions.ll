; In thread memory an atomic instruction is plain. Elsewhere it is Metal's intrinsic, or a loop if there is none.

define void @k(ptr addrspace(1) %data) {
  %own = alloca i16
  store atomic i16 1, ptr %own seq_cst, align 2
  %short = atomicrmw nand ptr %own, i16 3 seq_cst
  %old = atomicrmw umax ptr addrspace(1) %data, i16 %short acquire
  %older = atomicrmw nand ptr addrspace(1) %data, i16 %old release
  %pair = cmpxchg weak ptr addrspace(1) %data, i16 %old, i16 %older acq_rel monotonic
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
