; A load from a fixed place in a constant global is folded, also across two entries. A volatile load and one past the
; end stay.

@table = internal addrspace(2) constant [4 x i16] [i16 9, i16 1, i16 2, i16 9]

define void @k(ptr addrspace(1) %out, i32 %id) {
  %second = getelementptr [4 x i16], ptr addrspace(2) @table, i64 0, i64 1
  %pair = load i32, ptr addrspace(2) %second, align 2
  store i32 %pair, ptr addrspace(1) %out
  %volatile = load volatile i16, ptr addrspace(2) %second
  store i16 %volatile, ptr addrspace(1) %out
  %last = getelementptr [4 x i16], ptr addrspace(2) @table, i64 0, i64 3
  %past = load i32, ptr addrspace(2) %last, align 2
  store i32 %past, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_position_in_grid"}
